floor(Int32, 0f0 / 0)

# error: 1: InexactError
