# Tools that write JUnit XML, for the commands that a policy lists. Debian's release fixes their versions.

install_debian_packages phpunit phpunit || return
ruby -e 'require "rspec_junit_formatter"' 2>/dev/null || install_debian_packages "" ruby-rspec ruby-rspec-junit-formatter || return
