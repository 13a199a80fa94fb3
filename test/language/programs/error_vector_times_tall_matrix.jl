[1,2]*[1 2;3 4]

# error: 1:6: DimensionMismatch: the sizes are (2, 1) and (2, 2)
