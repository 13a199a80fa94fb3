f(a::Int, b) = 1
f(a, b::Int) = 2
f(a::Int, b::Int) = 3
f(a) = 4
println(f(1, 1.0), f(1.0, 1), f(1, 1), f(1))

# expect: 1234
