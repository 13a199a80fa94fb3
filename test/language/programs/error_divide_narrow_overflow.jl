div(Int8(-128), Int8(-1))

# error: 1: DivideError
