v = fill([0], 2)
v[1][1] = 7
println(v)

# expect: [[7], [7]]
