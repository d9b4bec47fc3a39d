#!/bin/sh
# Installed as Surefire's `bin/java`. Saves a fork's arguments, properties files, working directory and environment in a new
# subdirectory of $RGR_FORKS, and runs nothing.
rgr_saved=$(mktemp -d "$RGR_FORKS/XXXXXX") || exit
printf '%s\0' "$@" >"$rgr_saved/args"
for rgr_argument; do
  [ -d "$rgr_argument" ] && cp "$rgr_argument"/surefire*tmp "$rgr_saved"
done
exec sh "$RGR_LAUNCH_RECORDER" record "$rgr_saved" java
