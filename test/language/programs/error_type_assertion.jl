f(x) = x::Int
println(f(1))
f(1.0)

# expect: 1
# error: 1: TypeError
