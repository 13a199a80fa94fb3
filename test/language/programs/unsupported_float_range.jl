println(1:2.5)

# error: 1:10: unsupported: a range from Int64 to Float64
