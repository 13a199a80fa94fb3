#!/bin/sh
# perf.sh BUILD: what the jitdump costs a compile, and how fast jlt annotate is.
# The status is that of the last comparison that failed or missed its target.
set -eu
cd "$1/bench"
rm -rf perf && mkdir perf && cd perf
jlt=../../bin/jlt host=../../test/hosts/code_host compare=../compare
perf="perf --buildid-dir $PWD/cache"
status=0

for i in $(seq 300); do
    printf '@noinline function f%d(x)\n    s = x * %d\n    for k in 1:3\n' "$i" "$i"
    printf '        s = s + x * k\n    end\n    return s\nend\nprintln(f%d(2.5))\n' "$i"
done >instances.jl
run="$jlt run --no-timing instances.jl"
$compare -n 21 -t 1.01 "300 small instances: with a jitdump" "$run" \
    "JL_TIMING_PERF=jitdump $run" || status=$?
$compare -n 9 "300 small instances: with a map, which has no lines" "$run" \
    "JL_TIMING_PERF=map sh -c 'echo \$\$ >>pids; exec $run'" || status=$?
sed 's|.*|/tmp/perf-&.map|' pids | xargs rm -f
$compare -n 5 "50,000 bare loads, over those 300 compiles" "$run" \
    "JL_TIMING_PERF=jitdump $host many 50000 0" || status=$?
rm -f jit-*.dump

# NAME MILLISECONDS: 1,000 functions that each run that long, sampled every 50 microseconds.
record() {
    mkdir "$1"
    JITDUMPDIR=$1 JL_TIMING_PERF=jitdump $perf record -q -N -B -k 1 -e cpu-clock -c 50000 \
        -m 16M -o "$1/perf.data" $host every 1000 "$2"
}
record short 2
record long 20
$compare -t 1 "1,000 functions: annotate over inject and report" \
    "$perf inject --jit -i short/perf.data -o jitted.data && $perf report -i jitted.data --stdio" \
    "$jlt annotate short/perf.data" || status=$?
$compare -n 3 -t 12 "annotate: ten times the samples" \
    "$jlt annotate short/perf.data" "$jlt annotate long/perf.data" || status=$?
cd .. && rm -rf perf
exit $status
