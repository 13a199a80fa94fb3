f(x::T) where {T<:Real} = 1
g() = f(1)
println(g())
f(y::Real) = 2
println(g())

# expect: 1
# expect: 2
