println(zeros(1, 1, 1))

# error: 1: unsupported
