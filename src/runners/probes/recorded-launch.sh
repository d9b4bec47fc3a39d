# `record DIRECTORY PROGRAM` saves the working directory and environment that a build tool gives PROGRAM, and runs nothing.
# `run DIRECTORY PROGRAM ARGS...` restores both and passes ARGS to `env`.
rgr_mode=$1
rgr_state=$2/${3##*[/\\]}
shift 3
if [ "$rgr_mode" = record ]; then
  pwd >"$rgr_state.cwd"
  # Not every CARGO_BIN_EXE_* name is a valid shell variable, so the caller passes those.
  export -p >"$rgr_state.env"
  exit
fi
. "$rgr_state.env"
IFS= read -r rgr_directory <"$rgr_state.cwd"
cd "$rgr_directory" && exec env "$@"
