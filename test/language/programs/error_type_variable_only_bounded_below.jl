f(::Vector{<:T}) where {T} = T
println(f([1]))
f(Real[1])

# expect: Int64
# error: 1:30: UndefVarError: `T` not defined in static parameter matching
