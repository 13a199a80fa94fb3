#!/bin/sh
# language.sh BUILD: the built-in JIT beside Julia 1.12, which JULIA names.
# The status is that of the last comparison that failed or missed its target.
set -eu
export BUILD="$1" JULIA="${JULIA:-julia}"
if ! command -v "$JULIA" >/dev/null; then
    echo "$JULIA not found: set JULIA to the path of Julia 1.12" >&2
    exit 1
fi
status=0

# ratio LABEL BASELINE FIGURE TARGET
ratio() {
    awk -v label="$1" -v baseline="$2" -v figure="$3" -v target="$4" 'BEGIN {
        met = figure / baseline <= target
        printf "%-52s %6.3fx  target %.3fx  %s\n", label, figure / baseline, target, met ? "met" : "MISSED"
        exit met ? 0 : 3
    }' || status=$?
}

for name in specialize dual shapes tuples redefine trees; do
    export PROGRAM="test/language/programs/$name.jl"
    "$BUILD/bench/compare" -n 3 -t 0.5 "$name.jl, from start to output" \
        '"$JULIA" --startup-file=no "$PROGRAM"' '"$BUILD/bin/jlt" run --quiet "$PROGRAM"' || status=$?
done

# Each program prints a checksum and the CPU time of its second, warm run. The two run at once on
# one core, so that clock speed and noisy neighbours treat them alike.
on_one_core="taskset -c $(taskset -cp $$ | sed 's/.*[ ,-]//')"
for program in bench/programs/*.jl; do
    $on_one_core "$JULIA" --startup-file=no "$program" >"$BUILD/bench/julia.out" &
    ours=$($on_one_core "$BUILD/bin/jlt" run --quiet "$program")
    wait $!
    julias=$(cat "$BUILD/bench/julia.out")
    if [ "${ours% *}" != "${julias% *}" ]; then
        echo "$program gives '${ours% *}', and Julia '${julias% *}'" >&2
        exit 1
    fi
    ratio "$(basename "$program"), run time" "${julias#* }" "${ours#* }" 1.2
done

# Prints the seconds and the peak kilobytes for so many instances: half of `scale`, half of `Val{n}`.
instances() {
    printf '%s\n' 'scale(::Val{N}, x) where {N} = N * x + 1' \
        "for n in 1:$(($1 / 2))" '    scale(Val{n}(), 2.0)' 'end' >"$BUILD/bench/instances.jl"
    env time -f '%U %S %M' "$BUILD/bin/jlt" run --quiet --csv /dev/null "$BUILD/bench/instances.jl" 2>&1 |
        awk '{ print $1 + $2, $3 }'
}
few=$(instances 1000)
many=$(instances 10000)
ratio "10,000 instances beside 1,000: time" "${few% *}" "${many% *}" 12
ratio "10,000 instances beside 1,000: memory" "${few#* }" "${many#* }" 12
exit $status
