#!/bin/sh
# Prints the commits since a revision, oldest first. The default is the last tag, if there is one.
set -eu

since=${1:-$(git describe --tags --abbrev=0 2>/dev/null || true)}
git log --reverse --no-merges --format='%h %s%n%w(0,4,4)%b' "${since:+$since..}HEAD" --
