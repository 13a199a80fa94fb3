a, (b, c), _ = 1, (2, 3), 4
d, e = [5, 6, 7]
f, g = 8:10
println(a, b, c, d, e, f, g)

# expect: 1235689
