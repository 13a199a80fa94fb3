println(sqrt.([1, 4]))

# error: 1: unsupported
