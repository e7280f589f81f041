#!/bin/sh
# A model runs this script and reads only its output, so print what it needs to know.
set -eu
printf 'Called with %s argument(s).\n' "$#"
