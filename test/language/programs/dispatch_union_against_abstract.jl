f(::Union{Int,String}) = "union"
f(::Real) = "real"
g(::Union{Int,Float64}) = "union"
g(::Integer) = "integer"
println(f(1), " ", f(1.0), " ", f("a"), " ", g(1), " ", g(true))

# expect: union real union union integer
