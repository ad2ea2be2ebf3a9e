#!/bin/sh
# Prints the path of the ptxas that gkc runs.
echo 'gk.kernel @k { }' | gkc -v -o /dev/null 2>&1 | sed -n "s/^'\{0,1\}\([^']*ptxas\)'\{0,1\} -.*/\1/p"
