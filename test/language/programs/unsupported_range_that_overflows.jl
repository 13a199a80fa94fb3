println((Int8(2) * (Int8(1):Int8(100)))[3])

# error: 1:18: unsupported: a range that overflows Int8
