function mean(v::Vector{T})::T where {T}
    return sum(v) / length(v)
end
println((mean([1, 3]), mean([1f0, 2f0]), mean([0x02])))

# expect: (2, 1.5f0, 0x02)
