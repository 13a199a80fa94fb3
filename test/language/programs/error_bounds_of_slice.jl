[1, 2, 3][2:4]

# error: 1: BoundsError
