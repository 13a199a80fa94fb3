println([[1, 2], [3]], [[true], [false]], [Int[]], [[], []], [1:2, 3:4], [[1], 2])
println(Any[[1], [true], Int[]], Vector[[1], [], [true]], Vector{Int}[], [[[1.5]]])

# expect: [[1, 2], [3]]Vector{Bool}[[1], [0]][Int64[]]Vector{Any}[[], []]UnitRange{Int64}[1:2, 3:4]Any[[1], 2]
# expect: Any[[1], Bool[1], Int64[]]Vector[[1], Any[], Bool[1]]Vector{Int64}[][[[1.5]]]
