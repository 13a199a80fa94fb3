f(x::T, y::T=one(T)) where {T} = x+y
println(f(1), f(2.5))

# expect: 23.5
