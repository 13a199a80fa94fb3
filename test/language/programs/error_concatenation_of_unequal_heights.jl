[[1,2] [1,2,3]]

# error: 1:1: DimensionMismatch: the arrays in [ ] do not fit together
