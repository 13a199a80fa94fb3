m = [1 2; 3 4]
m[3, 1]

# error: 2: BoundsError
