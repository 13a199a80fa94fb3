f(::Int, _) = 1
f(_, ::Int) = 2
g(x) = f(x, 1)
println(g(1.0))
f(::Int, ::Int) = 3
println(g(1))

# expect: 2
# expect: 3
