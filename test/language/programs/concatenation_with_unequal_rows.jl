[[1 2] 3; 4 5]

# error: 1:1: DimensionMismatch: the arrays in [ ] do not fit together
