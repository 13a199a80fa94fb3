f(::Vector{T}, ::S) where {T,S<:T} = (T, S)
g(x::A) where A<:AbstractVector{T} where T = (A, T)
println(f(Real[1], 2), g(1:2), g([1f0]))

# expect: (Real, Int64)(UnitRange{Int64}, Int64)(Vector{Float32}, Float32)
