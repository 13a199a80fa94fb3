println(round(1.25, digits = 1))

# error: 1: unsupported
