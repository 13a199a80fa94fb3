same(::(Tuple{T,T} where {T})) = true
same(_) = false
within(::(Vector{S} where {S<:T}), ::Type{T}) where {T} = true
within(_, _) = false
println(same((1, 2)), same((1, 2.0)), within([1], Real), within([1], String))

# expect: truefalsetruefalse
