g(x::Int) = 1
f(x, go) = go ? g(x) : 0
println(f(1.0, false))
g(x::Float64) = 2
println(f(1.0, true))

# expect: 0
# expect: 2
