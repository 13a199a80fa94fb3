abstract type A{T,S} end
struct B{T} <: A{Vector{T},1} end
struct C{T<:Real} <: A{T,T} end
f(::Type{<:A{T}}) where {T} = T
f(_) = "no"
println(f(B), " ", f(B{Int}), " ", f(C))
println(B <: A{Vector}, " ", B <: A{<:Vector}, " ", C <: A{<:Real})

# expect: no Vector{Int64} no
# expect: false true true
