UInt(-1)

# error: 1: InexactError
