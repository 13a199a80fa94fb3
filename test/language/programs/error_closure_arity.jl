(x -> x)(1, 2)

# error: 1: MethodError
