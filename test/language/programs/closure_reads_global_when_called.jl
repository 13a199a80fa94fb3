k = 1
f = x -> k * x
k = 2.5
println(f(2))

# expect: 5.0
