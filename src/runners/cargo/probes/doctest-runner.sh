# Used as cargo's target runner for doctests. `DIRECTORY BINARY ARGS...` runs the binary, and saves a copy of it with its working
# directory, environment and exit code in a new subdirectory.
rgr_saved=$(mktemp -d "$1/XXXXXX") || exit
shift
cp "$1" "$rgr_saved/doctest"
sh "${0%/*}/../../probes/recorded-launch.sh" record "$rgr_saved" "$rgr_saved/doctest"
"$@"
rgr_code=$?
shift
printf '%s\0' "$rgr_code" "$@" >"$rgr_saved/args"
exit "$rgr_code"
