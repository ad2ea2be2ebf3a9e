#!/bin/sh
# usage: status.sh STATUS COMMAND...
# Succeeds if the command exits with exactly that status. `not` would also accept a crash report.
expected=$1
shift
"$@"
found=$?
[ "$found" -eq "$expected" ] && exit 0
echo "status.sh: '$*' exited with $found, not $expected" >&2
exit 1
