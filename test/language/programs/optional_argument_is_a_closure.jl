f(x, g=y->y+x)::Float64 = g(1)
println(f(2))

# expect: 3.0
