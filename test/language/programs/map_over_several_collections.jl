println(map(+, [1, 2], 3:4, (5, 6.0)), map(*, (1, 2), (3, 4), (5, 6, 7)), map(+, 1, 2, 3))
println(map(+, [1 2], [3 4], [5 6]), map(+, [1, 2, 3], [1]), map(+, Int[], Int[], Float64[]))
map(+, [1 2], [1 2], [1 2 3])

# expect: Real[9, 12.0](15, 48)6
# expect: [9 12][2]Float64[]
# error: 3:1: DimensionMismatch: the sizes are (1, 2) and (1, 3)
