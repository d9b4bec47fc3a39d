# Used with `go test -exec`. `COPY BINARY ARGS...` saves a test binary and its arguments, and runs nothing.
rgr_copy=$1
cp "$2" "$rgr_copy" && shift 2 && printf '%s\0' "$@" >"$rgr_copy.args"
