f(::Vector{Union{T,Nothing}}) where {T} = T
println(f([1, nothing]))
f([nothing])

# expect: Int64
# error: 1:43: UndefVarError: `T` not defined in static parameter matching
