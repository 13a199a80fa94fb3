println([1, 2] .+ 1)

# error: 1: unsupported
