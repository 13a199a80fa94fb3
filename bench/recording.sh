#!/bin/sh
# recording.sh BUILD: the memory of jlt report on a profile at the default limit, and how recording
# and reading grow with the number of processes.
# The status is that of the last measurement that failed or missed its target.
set -eu
cd "$1/bench"
jlt=../bin/jlt
status=0

# report_memory LABEL FILE [TARGET]
report_memory() {
    /usr/bin/time -f %M -o peak $jlt report "$2" >/dev/null
    megabytes=$(($(cat peak) * 1024 / 1000000))
    printf '%-52s %4d MB  (of a file of %d MB)' "$1" $megabytes $(($(stat -c %s "$2") / 1000000))
    if [ $# = 2 ]; then
        echo
    elif [ $megabytes -le "$3" ]; then
        echo "  target $3 MB  met"
    else
        echo "  target $3 MB  MISSED"
        status=3
    fi
}

JL_TIMING_PROFILE=full.jlt ./recording_host compiles 10000000
report_memory "jlt report: a profile at its limit" full.jlt 400
JL_TIMING_PROFILE=full.jlt ./recording_host causes 10000000
report_memory "The same with a cause and a size for each" full.jlt 400
$jlt record --quiet --profile full.jlt -- ./recording_host compiles 10000000
report_memory "The first, packed by jlt record" full.jlt 400

./compare -n 1 -t 12 "jlt record: ten times the processes" \
    "$jlt record --quiet --profile few.jlt -- ./recording_host build 1000" \
    "$jlt record --quiet --profile many.jlt -- ./recording_host build 10000" || status=$?
./compare -n 3 -t 12 "jlt report: ten times the processes" "$jlt report few.jlt" \
    "$jlt report many.jlt" || status=$?
report_memory "jlt report: 10,000 processes" many.jlt
rm full.jlt few.jlt many.jlt peak
exit $status
