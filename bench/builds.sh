#!/bin/sh
# builds.sh BUILD CLANG++: what `jlt record` costs clang and rustc, and how large its recordings are,
# beside -ftime-trace. The status is that of the last measure that failed or missed its target.
set -eu
workloads=$PWD/test/workloads
cd "$1/bench"
cxx=$2 jlt=$PWD/../bin/jlt status=0

compile="$cxx -O2 -c $workloads/regex.cpp"
plain="$compile -o plain.o"
./compare -n 7 -t 1.04 "regex.cpp: passes alone" "$plain" \
    "JL_TIMING_SUBSYSTEMS=-PARSING,-INSTANTIATION $jlt record -- $compile -o timed.o 2>/dev/null" ||
    status=$?
./compare -n 7 -t 1.10 "regex.cpp: with the front end" "$plain" \
    "$jlt record -- $compile -o timed.o 2>/dev/null" || status=$?
for granularity in 500 0; do
    ./compare -n 3 "regex.cpp: -ftime-trace-granularity=$granularity" "$plain" \
        "$compile -o traced.o -ftime-trace -ftime-trace-granularity=$granularity" || status=$?
done
compile="rustc -O $workloads/words.rs"
./compare -n 7 -t 1.04 "words.rs" "$compile -o plain.rs.out" \
    "$jlt record -- $compile -o timed.rs.out 2>/dev/null" || status=$?

# Each file has code of its own, and shares headers and their templates with the others.
generate() {
    mkdir generated
    printf '%s\n' '#include <algorithm>' '#include <vector>' 'template <class T> T middle(std::vector<T> v) {' \
        '    std::sort(v.begin(), v.end());' '    return v[v.size() / 2];' '}' >generated/shared.h
    for i in $(seq "$1"); do
        printf '%s\n' '#include "shared.h"' \
            "int f$i(const std::vector<int> &v) { return middle(v) * $i; }" >"generated/f$i.cpp"
    done
    printf '%s\n' 'all: $(patsubst %.cpp,%.o,$(wildcard *.cpp))' 'CXXFLAGS = -O2 $(TRACE)' >generated/Makefile
}

peak_mb() {
    env time -f %M -o peak "$@" >/dev/null 2>&1
    echo $(($(cat peak) / 1024))
}

unset MAKEFLAGS
for files in ${FILES:-100 1000}; do
    rm -rf generated
    generate "$files"
    build="make -s -B -C generated -j$(nproc) CXX=$cxx"
    $build TRACE=-ftime-trace
    traces=$(cat generated/*.json | wc -c)
    rm generated/*.json
    # shellcheck disable=SC2086
    record=$(peak_mb "$jlt" record --profile generated.jlt -- $build)
    report=$(peak_mb "$jlt" report generated.jlt)
    awk -v files="$files" -v ours="$(wc -c <generated.jlt)" -v traces="$traces" -v record="$record" \
        -v report="$report" 'BEGIN {
        missed = ours > 2 * traces || record > 1024 || report > 1024
        printf "%d files: %.1f MB, %.2fx the traces (target 2x); record %d MB, report %d MB (1 GB)  %s\n",
            files, ours / 1e6, ours / traces, record, report, missed ? "MISSED" : "met"
        exit 3 * missed
    }' || status=$?
done
rm -rf generated generated.jlt
exit $status
