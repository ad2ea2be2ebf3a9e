#!/bin/sh
# usage: same_ptx.sh STEM OPTION FILE...
# gkc-llc and LLVM's stock tools must give the same PTX for each file.
set -e
stem=$1
option=$2
shift 2
for file; do
    echo "$file" >&2
    gkc "$option" "$file" -o "$stem.fast.ptx"
    gkc "$option" "$file" -o "$stem.stock.ptx" --llc
    diff "$stem.fast.ptx" "$stem.stock.ptx"
done
