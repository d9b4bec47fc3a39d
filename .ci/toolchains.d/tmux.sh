# A real terminal, for the screen of `pair`.

install_debian_packages tmux tmux || return
