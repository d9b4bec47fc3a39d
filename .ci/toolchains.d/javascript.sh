# The JavaScript runners and package managers that the tests use, each in a directory of its own.

# Usage: install_javascript_tool DIRECTORY PACKAGE... Does nothing if the packages are cached.
install_javascript_tool() {
  local directory="$toolchains/javascript/$1"
  shift
  [ "$(cat "$directory/installed" 2>/dev/null)" = "$*" ] && return
  # pnpm's install script installs the binary for this platform.
  rm -rf "$directory" && mkdir -p "$directory" && echo '{ "private": true, "allowScripts": { "pnpm": true } }' >"$directory/package.json" || return
  (cd "$directory" && npm install --no-audit --no-fund --save-exact "$@" && echo "$*" >installed) >&2
}

install_javascript_tool vitest-4 vitest@4.1.12 || return
install_javascript_tool vitest-5 vitest@5.1.2 || return
install_javascript_tool jest jest@30.5.2 ts-jest@29.4.16 typescript@6.0.3 || return
install_javascript_tool mocha mocha@12.0.3 || return
install_javascript_tool pnpm pnpm@12.31.0 || return
install_javascript_tool vitest-v8 vitest@5.1.2 @vitest/coverage-v8@5.1.2 || return
install_javascript_tool vitest-istanbul vitest@4.1.12 @vitest/coverage-istanbul@4.1.12 || return
install_javascript_tool vitest-3 vitest@3.2.7 @vitest/coverage-v8@3.2.7 || return
install_javascript_tool tsx tsx@4.23.18 || return
export RGR_TEST_JAVASCRIPT="$toolchains/javascript"
# Node never evicts the entries of deleted sandboxes. See test/runners/packages.ts.
rm -rf "$RGR_TEST_JAVASCRIPT/compile-cache"
