# Recursion over tuples and Val: the usual way to get far too many instances.
total() = 0
total(x, rest...) = x + total(rest...)

power(x, ::Val{0}) = one(x)
power(x, ::Val{N}) where {N} = x * power(x, Val(N - 1))

swap(pair::Tuple{A,B}) where {A,B} = (pair[2], pair[1])

function extremes(xs::Vector{T}) where {T<:Real}
    lo, hi = xs[1], xs[1]
    for x in xs
        lo, hi = min(lo, x), max(hi, x)
    end
    return lo, hi
end

@noinline label(@nospecialize(x)) = x isa Integer ? "whole" : "not whole"

println(total(1, 2.5, Int32(3), 4.0f0, true, UInt8(6)))
println(power(2, Val(12)), " ", power(0.5, Val(6)))
println(swap((1, "one")))
println(extremes([3, -1, 4]), " ", extremes([2.5, 0.5]))
println(map(x -> x + 1, (1, 2.0, 3)))
println(label(1), ", ", label(1.0), ", ", label("1"))

# expect: 17.5
# expect: 4096 0.015625
# expect: ("one", 1)
# expect: (-1, 4) (0.5, 2.5)
# expect: (2, 3.0, 4)
# expect: whole, not whole, not whole
