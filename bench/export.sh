#!/bin/sh
# usage: export.sh BUILD
#
# Ten times the instances in each format, then the page with 100,000 instances × 100 passes, and
# that of a build of 1,000 files.
set -eu
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

for instances in 2000 20000 10000 100000; do
    "$build/bench/export_input" "$scratch/$instances.jlt" $instances 100
done
for format in csv chrome folded pprof sqlite html; do
    export="$build/bin/jlt export --format $format $scratch"
    "$build/bench/compare" -n 3 -t 12 "export $format, ten times the input" \
        "$export/2000.jlt" "$export/20000.jlt" || status=$?
done
for instances in 10000 100000; do
    "$build/bin/jlt" export --format html -o "$scratch/$instances.html" "$scratch/$instances.jlt"
done
export NODE_PATH="$build/readers/node_modules"
node bench/export_page.js "$scratch/10000.html" "$scratch/100000.html" || status=$?
bench/export_build.sh "$build" || status=$?
exit $status
