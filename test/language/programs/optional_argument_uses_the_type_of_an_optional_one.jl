pair(x::T = 1.0, y = zero(T)) where {T} = (x, y)
println(pair())

# expect: (1.0, 0.0)
