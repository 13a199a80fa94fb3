#!/bin/sh
# julia.sh BUILD SCRIPT LIMIT ROUNDS: what `jlt record` costs stock Julia, beside Julia's own timers.
# JULIA names the program. The status is that of the last comparison that failed or missed its target.
set -eu
export BUILD="$1" SCRIPT="$2" JULIA="${JULIA:-julia}"
if ! command -v "$JULIA" >/dev/null; then
    echo "$JULIA not found: set JULIA to the path of Julia 1.12" >&2
    exit 1
fi
name="$(basename "$SCRIPT"), Julia $("$JULIA" --version | sed 's/.* //')"
status=0

# The shell that `compare` starts expands these.
julia='"$JULIA" --startup-file=no'
plain="$julia"' "$SCRIPT"'
csv=$BUILD/bench/julia.csv

rm -f "$csv"
"$JULIA" --startup-file=no "$SCRIPT" >/dev/null # it may have to precompile
"$BUILD/bench/compare" -n "$4" -t "$3" "$name: jlt record" "$plain" \
    '"$BUILD/bin/jlt" record --csv "$BUILD/bench/julia.csv" -- '"$plain 2>/dev/null" || status=$?
if ! grep -q ,LOWERING, "$csv" || ! grep -q ,LLVM_OPT, "$csv"; then
    echo "jlt record timed no lowering or no pass, so its figure means nothing" >&2
    exit 1
fi
"$BUILD/bench/compare" -n 1 "$name: -time-passes" "$plain" \
    "JULIA_LLVM_ARGS=-time-passes $plain 2>/dev/null" || status=$?
if "$JULIA" --trace-compile-timing --version >/dev/null 2>&1; then
    "$BUILD/bench/compare" -n 1 "$name: --trace-compile-timing" "$plain" \
        "$julia"' --trace-compile=stderr --trace-compile-timing "$SCRIPT" 2>/dev/null' || status=$?
fi
exit $status
