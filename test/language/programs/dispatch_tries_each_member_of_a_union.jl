f(::Tuple{Union{T,S},T,T}) where {T,S} = T
f(x) = nothing
g(::Union{T,Vector{T}}, ::Vector{T}) where {T} = T
h(::Union{T,Vector{T}}) where {T} = T
println(f((1, 2.0, 2.0)), " ", f((1, 2.0, 2)))
println(g([1], [1]), " ", g([1], [[1]]), " ", h([1]), " ", h(1))

# expect: Float64 nothing
# expect: Int64 Vector{Int64} Int64 Int64
