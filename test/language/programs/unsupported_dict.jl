Dict()

# error: 1: unsupported
