f(t, i) = t[i]
f((1, 2.0), 3)

# error: 1: BoundsError
