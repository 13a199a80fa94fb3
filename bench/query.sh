#!/bin/sh
# query.sh BUILD: jlt query, diff and check on ten times the input.
# Each small case runs ten times, so that both sides share the core for as long: 1.2 stands for 12.
set -eu
jlt=$1/bin/jlt
compare=$1/bench/compare
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# INSTANCES SHIFT: a CSV with 20 passes on each instance, whose closure counters start at SHIFT.
timings() {
    awk -v instances="$1" -v shift="$2" 'BEGIN {
        srand(shift)
        print "instance,method,file,line,subsystem,zone,count,total_ns,self_ns,min_ns,max_ns," \
            "p50_ns,p90_ns,p99_ns"
        for (i = 0; i < instances; i++) {
            method = sprintf("Main.#f%d#%d", i / 10, i / 10 + shift)
            for (pass = 0; pass < 20; pass++) {
                ns = int(1000 + rand() * 100000)
                printf "%s(Val{%d}),%s,a.jl,%d,LLVM_OPT,Pass%d,1", method, i, method, i + shift, pass
                for (figure = 0; figure < 7; figure++)
                    printf ",%d", ns
                print ""
            }
        }
    }'
}

for size in 3000 30000; do
    timings $size 1 >"$work/old$size.csv"
    timings $size 5 >"$work/new$size.csv"
done
printf '%s\n' 'time instance *Val* <= 1 s' 'specialisations method * <= 10' \
    'p99 all methods Main.* <= 1 s' 'share pass * <= 10%' 'time file *.jl <= 60 min' \
    >"$work/budget"

status=0
# LABEL ARGUMENTS, in which @ is the size
scales() {
    small=$(echo "$2" | sed 's/@/3000/g')
    large=$(echo "$2" | sed 's/@/30000/g')
    "$compare" -t 1.2 "jlt $1: 10x the input / 10 runs" \
        "for i in 0 1 2 3 4 5 6 7 8 9; do '$jlt' $small || exit; done" "'$jlt' $large" || status=$?
}
scales query "query 'SELECT method, sum(self_ns) FROM timings GROUP BY 1' '$work/old@.csv'"
scales diff "diff '$work/old@.csv' '$work/new@.csv'"
scales check "check '$work/budget' '$work/old@.csv'"
exit $status
