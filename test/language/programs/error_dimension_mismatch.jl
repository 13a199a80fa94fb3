[1] + [1, 2]

# error: 1:5: DimensionMismatch: the lengths are 1 and 2
