#!/bin/sh
# calls.sh BUILD: the run-time profiler beside two rdtsc reads and uftrace, on one recursion in C.
set -eu
build=$(realpath "$1")
rounds=${ROUNDS:-15}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Only the traced thread's time counts for uftrace, not that of the process that writes its files.
for _ in $(seq "$rounds"); do
    ours=$("$build/bench/calls" run.jlt)
    theirs=$(uftrace record --no-libcall --no-event -d trace "$build/bench/calls_pg")
    echo "$ours $theirs" >>rounds
done

# Both must have seen every call.
seen=$("$build/bin/jlt" query --format csv 'SELECT sum(entries) / 2 FROM routines' run.jlt | tr -d '\r' | tail -1)
uftrace report -d trace | grep -q " $seen  *plain" || { echo "the counts of calls differ" >&2; exit 1; }

# A round is: plain, two reads, profiled, mutual, allocating, probing, off, uftrace.
median() { awk "{ print $1 }" rounds | sort -g | sed -n "$(((rounds + 1) / 2))p"; }
status=0
row() {
    ratio=$(median "(\$$2 - \$1) / (\$$3 - \$1)")
    printf '  %-28s %8.1f ns %8.2fx' "$1" "$(median "\$$2 - \$1")" "$ratio"
    if [ $# -eq 3 ]; then
        echo
    elif awk "BEGIN { exit !($ratio $4) }"; then
        echo "   target $4: met"
    else
        echo "   target $4: MISSED"
        status=1
    fi
}
echo "Added to each call, as a ratio to two rdtsc reads (medians of $rounds interleaved rounds)"
row "two rdtsc reads" 2 2
row "enter and exit" 4 2 "<= 1.6"
row "  a routine calling itself" 3 2 "<= 1.6"
row "  with the profiler off" 7 2
row "an allocation" 5 2
row "the user probe, untraced" 6 2
row "uftrace, to enter and exit" 8 4 ">= 4"
exit $status
