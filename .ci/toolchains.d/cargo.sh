# Coverage under cargo needs the tools of the LLVM that this Rust was built with.

[ -x "$(rustc --print=target-libdir)/../bin/llvm-cov" ] || rustup component add llvm-tools >&2 || return
