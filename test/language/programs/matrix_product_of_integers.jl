m = [1 1; 1 0]
println(m * m, m * [2, 3], m^10, Int8[100 100] * Int8[2, 2], [true true] * [true, true])
m * [1, 2, 3]

# expect: [2 1; 1 1][5, 2][89 55; 55 34]Int8[-112][2]
# error: 3:3: DimensionMismatch: the sizes are (2, 2) and (3,)
