println([x for x in Any[1, 2]], [x for x in Any[1, 2.5]], [x for x in Any[1, 0x02]])
println([x for x in Any[1, nothing]], [x for x in Any[1, "a"]], [x for x in Any[(1, 2), (1, 2.5)]])

# expect: [1, 2]Real[1, 2.5]Integer[1, 0x02]
# expect: Union{Nothing, Int64}[1, nothing]Any[1, "a"]Tuple{Int64, Real}[(1, 2), (1, 2.5)]
