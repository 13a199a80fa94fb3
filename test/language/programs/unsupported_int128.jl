println(Int128(1))

# error: 1: unsupported
