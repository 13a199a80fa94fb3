round(Int, 1e30)

# error: 1:1: InexactError: Int64(1.0e30)
