#!/bin/sh
# import.sh BUILD [MEGABYTES]: the time and memory of reading traces and CSVs.
# The status is that of the last comparison that failed or missed its target.
set -eu
cd "$1/bench"
megabytes=${2:-1000}
status=0

# Lists as many copies of a file as it takes to reach that many MB. A file that is only named again,
# or linked, would be read once.
copies() {
    mkdir -p copies
    for i in $(seq $(($2 * 1000000 / $(wc -c <"$1") + 1))); do
        [ -e "copies/$i.json" ] || cp "$1" "copies/$i.json"
        echo "copies/$i.json"
    done
}

# LABEL PART WHOLE LIMIT
ratio() {
    awk -v label="$1" -v part="$2" -v whole="$3" -v limit="$4" 'BEGIN {
        missed = part / whole > limit
        printf "%s: %d MB, %.3fx (target %sx%s)\n", label, part / 1000, part / whole, limit,
            missed ? ", MISSED" : ""
        exit missed ? 3 : 0
    }' || status=$?
}

# One trace with that many functions, which take 1,000 names in turn.
long_trace() {
    awk -v n="$1" 'BEGIN {
        head = "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":%d,\"dur\":%d,\"name\":\"%s\""
        event = head ",\"args\":{\"detail\":\"%s%d\"}},"
        printf "{\"traceEvents\":["
        for (i = 0; i < n; i++) {
            printf event, 10 * i + 1, i % 7, "RunPass", "Pass ", i % 2
            printf event, 10 * i, 9, "OptFunction", "function", i % 1000
        }
        printf head "}]}", 0, 10 * n, "ExecuteCompiler"
    }'
}

csv() {
    awk -v n="$1" 'BEGIN {
        print "instance,method,file,line,subsystem,zone,count,total_ns,self_ns," \
            "min_ns,max_ns,p50_ns,p90_ns,p99_ns"
        for (i = 0; i < n; i++)
            printf "f(T%d),f,f.jl,1,LLVM_OPT,Pass%d,3,600,600,100,300,200,300,300\n", i / 50, i % 50
    }'
}

for granularity in 500 0; do
    trace=trace-$granularity.json name="traces of granularity $granularity"
    rm -rf copies
    copies "$trace" "$megabytes" >all.list
    copies "$trace" $((megabytes / 10)) >tenth.list
    ./compare -n 3 -t 2 "$name: import over a bare parse" \
        './import parse $(cat all.list)' './import read $(cat all.list)' || status=$?
    ./compare -n 1 "$name: the same for one file, whose names are all new" \
        "./import parse $trace" "./import read $trace" || status=$?
    ./compare -n 1 -t 12 "$name: ten times as many" \
        './import read $(cat tenth.list)' './import read $(cat all.list)' || status=$?
    ratio "$name: memory over their size" "$(xargs ./import memory <all.list)" \
        $((megabytes * 1000)) 0.25
done
rm -r copies

long_trace 500000 >short.json
long_trace 5000000 >long.json
./compare -n 1 -t 12 "one trace: ten times the events" \
    "./import read short.json" "./import read long.json" || status=$?
ratio "one trace: memory for ten times the events" "$(./import memory long.json)" \
    "$(./import memory short.json)" 1.5

csv 200000 >short.csv
csv 2000000 >long.csv
./compare -n 3 -t 12 "a CSV: ten times the rows" \
    "./import read short.csv" "./import read long.csv" || status=$?
rm short.json long.json short.csv long.csv all.list tenth.list
exit $status
