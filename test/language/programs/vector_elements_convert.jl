v = zeros(3)
v[1] = 2
v[2] += true
w = zeros(Int, 2)
stored = w[1] = 3.0
println(stored, " ", v, " ", w)

# expect: 3.0 [2.0, 1.0, 0.0] [3, 0]
