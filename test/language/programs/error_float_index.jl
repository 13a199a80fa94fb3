println([1][2 / 2])

# error: 1:9: ArgumentError: invalid index: 1.0 of type Float64
