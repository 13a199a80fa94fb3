f(x) = x > 0 ? later(x) : 0
println(f(0))
later(x) = 2x
println(f(4))

# expect: 0
# expect: 8
