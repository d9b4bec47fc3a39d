# A browser, for the page and the PDF of `gaps brief`.

install_debian_packages chromium chromium || return
