# pytest with its common plugins, uv and poetry, and the wheels from which tests build virtualenvs of their own, offline.

install_pytest() {
  local projects=(pytest==9.2.0 setuptools==84.2.1 hatchling==1.33.0 editables==0.6 colorama==0.4.6)
  local plugins=(pytest==9.2.0 pytest-cov==7.1.0 pytest-rerunfailures==16.7 pytest-xdist==3.9.0)
  local launchers=(uv==0.14.1 poetry==2.5.4)
  local directory="$toolchains/pytest" expected="${projects[*]} ${plugins[*]} ${launchers[*]} $(python3 --version)"
  if [ "$(cat "$directory/installed" 2>/dev/null)" != "$expected" ]; then
    rm -rf "$directory" && mkdir -p "$directory" || return
    python3 -m venv "$directory/plugins" && "$directory/plugins/bin/pip" install --quiet "${plugins[@]}" || return
    python3 -m venv "$directory/launchers" && "$directory/launchers/bin/pip" install --quiet "${launchers[@]}" || return
    "$directory/plugins/bin/pip" download --quiet --dest "$directory/wheels" "${projects[@]}" || return
    echo "$expected" >"$directory/installed"
  fi
  export RGR_TEST_PYTEST="$directory"
}

install_pytest >&2 || return
