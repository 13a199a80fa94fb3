f(x::Int) = 1
g(x) = 1 + f(x)
println(g(1))
g(1.5)

# expect: 2
# error: 2:12: MethodError: no method matching f(::Float64)
