println([1 -2])

# error: 1:12: unsupported: matrices and concatenation
