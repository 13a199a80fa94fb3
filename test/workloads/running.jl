# A program that compiles little, and leans on the parts of the runtime that have hooks: dispatch,
# `invoke`, task switches, locks, errors and collections.
@noinline area(x::Int) = x * x
@noinline area(x::Float64) = x * x
@noinline describe(@nospecialize x) = x isa Int ? 1 : 2

function dispatch(items, rounds)
    total = 0.0
    for _ in 1:rounds, item in items
        total += Base.inferencebarrier(area)(item) + invoke(describe, Tuple{Any}, item)
    end
    return total
end

function pass_messages(count)
    channel = Channel{Int}(1) do out
        foreach(i -> put!(out, i), 1:count)
    end
    return sum(channel)
end

function throw_errors(count)
    return Base.count(1:count) do i
        try
            iseven(i) && error("even")
            false
        catch
            true
        end
    end
end

dispatch(Any[1, 2.0, 3, 4.0], 3_000_000)
pass_messages(1_000_000)
throw_errors(1000)
sum(length, [string(i) for i in 1:3_000_000])
