f(x::T, y::S) where {T,S<:T} = 1
f(x, y) = 2
g(v::Vector{<:T}, x::T, y::T) where {T} = 1
g(v, x, y) = 2
h(::Vector{<:Tuple{T,T}}) where {T} = 1
h(_) = 2
println(f(1, 1.0), g([1], 1, 1), g([1], 1, 1.0), h([(1, 2)]), h(Tuple{Real,Real}[]))

# expect: 21212
