#!/bin/sh
# usage: export_build.sh BUILD
#
# The page of a build of 1,000 small C files with clang, and its timeline.
set -eu
build=$1
if ! command -v clang >/dev/null; then
    echo "page of a build: skipped, as clang is missing"
    exit
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

objects=
for i in $(seq 1000); do
    echo "int f$i(int *a, int n) { int s = 0; while (n--) s += a[n] * $i; return s; }" \
        >"$scratch/f$i.c"
    objects="$objects f$i.o"
done
MAKEFLAGS='' "$build/bin/jlt" record --profile "$scratch/build.jlt" -- \
    make -s -j4 -C "$scratch" CC=clang CFLAGS=-O1 $objects >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" && exit 1; }
"$build/bin/jlt" export --format html -o "$scratch/build.html" "$scratch/build.jlt"
NODE_PATH=$build/readers/node_modules node bench/export_timeline.js "$scratch/build.html"
