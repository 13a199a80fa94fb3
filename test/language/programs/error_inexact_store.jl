v = [1]
v[1] = 2.5

# error: 2:1: InexactError: Int64(2.5)
