f(v::Vector{Union{T,Nothing}}, x::T) where {T} = T
f(v, x) = "no"
println(f([1, nothing], 1), " ", f([1, nothing], nothing), " ", f([1, nothing], 1.0))
println(f([nothing], nothing), " ", f([nothing], 1))

# expect: Int64 Union{Nothing, Int64} no
# expect: Nothing no
