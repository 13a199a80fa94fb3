v = [1]
change() = (v[1] = 10; [0])
println(v + v + change(), " ", +(1, 2, 3), " ", 2 * 3 * 4 - 1 + 2 + 3)

# expect: [20] 6 28
