# A program that steers the profiler, opens a timing block and fires a probe.
# Run it with: jlt run --instrument --profile run.jlt markers.jl

function collatz(n)
    steps = 0
    while n != 1
        n = n % 2 == 0 ? n ÷ 2 : 3n + 1
        steps += 1
    end
    return steps
end

function longest(limit)
    best = 0
    for n in 1:limit
        steps = collatz(n)
        if steps > best
            best = steps
            ccall(:jlt_user_probe, Cvoid, (Cstring, Int64), "record", n)
        end
    end
    return best
end

# The warm-up compiles everything, and is left out of the counts.
ccall(:jlt_profiler_stop, Cvoid, ())
longest(10)
ccall(:jlt_profiler_start, Cvoid, ())

block = ccall(:jlt_block_begin_named, UInt32, (Cstring, Cstring, UInt32), "APP", "search", 0)
println(longest(1000))
ccall(:jlt_block_end, Cvoid, (UInt32,), block)
