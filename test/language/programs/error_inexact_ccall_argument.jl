ccall(:abs, Int32, (Int32,), 2^40)

# error: 1: InexactError
