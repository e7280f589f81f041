#!/bin/sh
# Lists the commits since the given tag, or since the last one.
set -eu
since=${1:-$(git describe --tags --abbrev=0 2>/dev/null || true)}
echo "Changes since ${since:-the first commit}:"
git log --no-merges --reverse --format='- %s' --end-of-options "${since:+$since..}HEAD"
