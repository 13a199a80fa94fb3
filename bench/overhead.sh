#!/bin/sh
# overhead.sh BUILD: what timing every LLVM pass costs, beside LLVM's own timers. The figures are
# gross: the timed command does all that the baseline does.
# The status is that of the last comparison that failed or missed its target.
set -eu
cd "$1/bench"
jlt=../bin/jlt
status=0

# 100 methods, each compiled for three types of argument.
many_instances() {
    for i in $(seq 100); do
        cat <<END
@noinline function f$i(x)
    s = x * $i
    for k in 1:3
        s = s + x * k
    end
    return s
end
println(f$i(2), f$i(2.5), f$i(true))
END
    done
}

measure() {
    name=$1 command=$2 input=$3
    baseline="$jlt $command --no-timing $input"
    ./compare -n 21 -t 1.04 "$name: every pass, summary and CSV" "$baseline" \
        "$jlt $command --csv overhead.csv $input 2>/dev/null" || status=$?
    ./compare -n 7 "$name: every pass, nothing written" "$baseline" \
        "$jlt $command --quiet $input" || status=$?
    # 500 is the default granularity. Only 0 keeps every pass.
    for rival in time-passes time-trace=500 time-trace=0; do
        ./compare -n 1 "$name: LLVM's -$rival" "$baseline" \
            "RIVAL=$rival LD_PRELOAD=./overhead_rival.so $baseline 2>/dev/null" || status=$?
    done
}

many_instances >many_instances.jl
measure regex.cpp opt regex.bc
measure "300 small instances" run many_instances.jl
exit $status
