#!/bin/sh
# Reports each fault in the form of a commit message. Exits with 1 if there is any.
if [ $# -ne 1 ] || [ -z "$1" ]; then
    echo "usage: check.sh MESSAGE" >&2
    exit 2
fi

number=0
status=0
fault() {
    echo "line $number: $1"
    status=1
}

while IFS= read -r line; do
    number=$((number + 1))
    case $number in
    1)
        [ -n "$line" ] || fault "the subject is empty"
        [ ${#line} -le 50 ] || fault "the subject is ${#line} long; the limit is 50"
        case $line in *.) fault "the subject ends with a full stop" ;; esac
        ;;
    2) [ -z "$line" ] || fault "a blank line must follow the subject" ;;
    *) [ ${#line} -le 72 ] || fault "the line is ${#line} long; the limit is 72" ;;
    esac
done <<MESSAGE
$1
MESSAGE

[ $status -ne 0 ] || echo "The message is well formed."
exit $status
