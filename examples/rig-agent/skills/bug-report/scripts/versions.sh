#!/bin/sh
# Prints the versions that a bug report needs, and nothing that names the user or the machine.
uname -srm
rustc --version
cargo --version
git describe --always --dirty 2>/dev/null || echo "not in a git repository"
