# The agent programs, the MCP client and the workflow linter that the integration tests drive.

install_hosts() {
  local packages=(@anthropic-ai/claude-code@2.1.361 @openai/codex@0.182.0 @modelcontextprotocol/client@2.6.0)
  local linter=github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
  local directory="$toolchains/hosts" expected="${packages[*]} $linter"
  if [ "$(cat "$directory/installed" 2>/dev/null)" != "$expected" ]; then
    rm -rf "$directory" && mkdir -p "$directory" || return
    # Claude Code's install script installs the binary for this platform.
    echo "{ \"private\": true, \"allowScripts\": { \"${packages[0]}\": true } }" >"$directory/package.json"
    (cd "$directory" && npm install --no-audit --no-fund --save-exact "${packages[@]}") || return
    GOBIN="$directory/node_modules/.bin" go install "$linter" || return
    echo "$expected" >"$directory/installed"
  fi
  export RGR_TEST_HOSTS="$directory"
}

# A small build cache with the standard library's test packages, which the sandbox test copies.
fill_go_cache() {
  local module="$RGR_TEST_HOSTS/go-module"
  [ "$(cat "$module/installed" 2>/dev/null)" = "$(go version)" ] && return
  rm -rf "$RGR_TEST_HOSTS/go-cache" && mkdir -p "$module" || return
  printf 'module example.test/warm\n\ngo 1.27\n' >"$module/go.mod"
  printf 'package warm\n\nimport "testing"\n\nfunc TestWarm(t *testing.T) {}\n' >"$module/warm_test.go"
  (cd "$module" && GOCACHE="$RGR_TEST_HOSTS/go-cache" go test && go version >installed)
}

install_hosts >&2 && fill_go_cache >&2 || return
install_debian_packages ip iproute2 || return
