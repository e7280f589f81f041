#!/bin/sh
# Prints the version that follows VERSION, by Cargo's rules of compatibility.
usage() {
    echo "usage: bump.sh MAJOR.MINOR.PATCH breaking|feature|fix" >&2
    exit 2
}

[ $# -eq 2 ] || usage
case $1 in *[!0-9.]* | *.*.*.*) usage ;; esac
IFS=. read -r major minor patch <<VERSION
$1
VERSION
for part in "$major" "$minor" "$patch"; do
    # The shell would read a leading zero as octal.
    case $part in '' | 0?*) usage ;; esac
done

case $2:$major.$minor in
breaking:0.0 | feature:0.* | fix:*) echo "$major.$minor.$((patch + 1))" ;;
breaking:0.* | feature:*) echo "$major.$((minor + 1)).0" ;;
breaking:*) echo "$((major + 1)).0.0" ;;
*) usage ;;
esac
