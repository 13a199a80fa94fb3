half(x)::Float64 = div(x, 2)
println(half(7))

# expect: 3.0
