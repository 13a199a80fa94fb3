println(1 // 2)

# error: 1: unsupported
