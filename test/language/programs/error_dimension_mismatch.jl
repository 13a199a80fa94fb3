[1] + [1, 2]

# error: 1:5: DimensionMismatch: the sizes are (1,) and (2,)
