#!/bin/sh
# repl.sh BUILD [ROUNDS]: what JLTiming.jl costs to load, and between recordings.
# JULIA names the program. The status is that of the last measure that failed or missed its target.
set -eu
build=$(cd "$1" && pwd) rounds=${2:-15}
export JULIA="${JULIA:-julia}" JL_TIMING_JLT="$build/bin/jlt"
export JULIA_LOAD_PATH="$PWD/julia:@stdlib" JULIA_DEPOT_PATH="$build/bench/repl-depot:"
if ! command -v "$JULIA" >/dev/null; then
    echo "$JULIA not found: set JULIA to the path of Julia 1.12 or 1.10" >&2
    exit 1
fi
name="Julia $("$JULIA" --version | sed 's/.* //')"
status=0

# The shell that `compare` starts expands these.
julia='"$JULIA" --startup-file=no'
"$JULIA" --startup-file=no -e 'using JLTiming; isempty(compiles(@record sin(1//2))) && exit(1)'

"$build/bench/compare" -n "$rounds" "JLTiming, $name: loading, beside an empty run" \
    "$julia -e nothing" "$julia -e 'using JLTiming'" || status=$?
for _ in $(seq "$rounds"); do
    "$JULIA" --startup-file=no -e 'a = ccall(:clock, Clong, ())
        eval(:(using JLTiming)); println((ccall(:clock, Clong, ()) - a) / 1000)'
done | sort -n | awk -v label="JLTiming, $name: loading" '{ ms[NR] = $1 } END {
    median = ms[int((NR + 1) / 2)]
    printf "%-52s %6.1f ms  target 50 ms  %s\n", label, median, median < 50 ? "met" : "MISSED"
    exit median < 50 ? 0 : 3 }' || status=$?

# Attaching takes a collection, and records one compile. The baseline pays for those two as well.
export PLAIN='using JLTiming; GC.gc(false); trial(x) = x + 1; trial(1); include(ARGS[1])'
export ATTACHED='using JLTiming; JLTiming.attach(); include(ARGS[1])'
for script in latency.jl loading.jl running.jl; do
    "$JULIA" --startup-file=no "test/workloads/$script" >/dev/null # it may have to precompile
    "$build/bench/compare" -n "$rounds" -t 1.01 "$script, $name: between recordings" \
        "$julia"' -e "$PLAIN" '"test/workloads/$script" \
        "$julia"' -e "$ATTACHED" '"test/workloads/$script" || status=$?
done
exit $status
