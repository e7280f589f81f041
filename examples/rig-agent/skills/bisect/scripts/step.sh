#!/bin/sh
# One step of `git bisect run`: 0 is good, 1 is bad, 125 skips the commit, and 128 stops.
if [ $# -ne 1 ]; then
    echo "usage: step.sh TEST_NAME" >&2
    exit 128
fi
cargo test --no-run || exit 125
cargo test -- "$1" || exit 1
