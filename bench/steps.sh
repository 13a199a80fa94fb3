#!/bin/bash
# steps.sh BUILD: the CPU time that jlt record adds to a process that is no compiler, with jlt's own
# share. The status is 3 if that is above the target.
set -eu
jlt=$1/bin/jlt
processes=2000
target_us=1000
loop="i=0; while [ \$i -lt $processes ]; do /bin/true; i=\$((i + 1)); done"

cpu_us() {
    TIMEFORMAT='%3U %3S'
    { time "$@" >/dev/null 2>&1; } 2>&1 | awk '{ printf "%d", ($1 + $2) * 1000000 }'
}

rounds=
for _ in 1 2 3 4 5; do
    plain=$(cpu_us sh -c "$loop")
    recorded=$(cpu_us "$jlt" record -- sh -c "$loop")
    rounds="$rounds $(((recorded - plain) / processes))"
done
median=$(printf '%s\n' $rounds | sort -n | sed -n 3p)
[ "$median" -le $target_us ] && verdict=met || verdict=MISSED
printf '%-52s %4d us  target %d us  %s\n' "jlt record: a process that is no compiler" "$median" \
    $target_us $verdict
[ $verdict = met ] || exit 3
