v = [1, 2, 3]
v[1:2] = [1, 2, 3]

# error: 2: DimensionMismatch
