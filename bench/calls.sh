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
seen=$("$build/bin/jlt" query --format csv 'SELECT sum(entries) / 3 FROM routines' run.jlt | tr -d '\r' | tail -1)
uftrace report -d trace | grep -q " $seen  *plain" || { echo "the counts of calls differ" >&2; exit 1; }

# Prints the median of an awk expression over the rounds. Figures in the recursion are what it adds.
median() {
    awk "{ reads = \$2 - \$1; self = \$3 - \$1; mutual = \$4 - \$1; allocation = \$5 - \$1
           probe = \$6 - \$1; off = \$7 - \$1; loop_reads = \$8; loop = \$9; uftrace = \$10 - \$1
           print $1 }" rounds | sort -g | sed -n "$(((rounds + 1) / 2))p"
}

status=0
row() {
    ratio=$(median "$2 / $3")
    printf '  %-36s %8.1f ns %8.2fx' "$1" "$(median "$2")" "$ratio"
    if [ $# -eq 3 ]; then
        echo
    elif awk "BEGIN { exit !($ratio $4) }"; then
        echo "   target $4: met"
    else
        echo "   target $4: MISSED"
        status=1
    fi
}
echo "One call, as a ratio to two rdtsc reads in its place (medians of $rounds interleaved rounds)"
row "two rdtsc reads" reads reads
row "enter and exit, in a loop" loop loop_reads "<= 1.6"
row "  in mutual recursion" mutual reads "<= 1.6"
row "  where a routine calls itself" self reads "<= 1.6"
row "  with the profiler off" off reads
row "an allocation" allocation reads
row "the user probe, untraced" probe reads
row "uftrace, to mutual recursion" uftrace mutual ">= 4"
row "uftrace, to a routine calling itself" uftrace self ">= 4"
exit $status
