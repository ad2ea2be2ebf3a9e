#!/bin/sh
# usage: ptx.sh STEM GKC_ARGUMENT...
# Compiles all the way to STEM.cubin, so that ptxas has accepted the PTX, and prints that PTX.
stem=$1
shift
gkc -Werror --save-temps -o "$stem.cubin" "$@" && cat "$stem.ptx"
