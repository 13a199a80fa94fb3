struct Measure{T<:Real}
    x::T
end
Measure{String}("a")

# error: 4: TypeError
