println(map(Float64, 1:2))

# error: 1: unsupported
