a, b, c = (1, 2)

# error: 1: BoundsError
