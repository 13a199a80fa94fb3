println([1, 2], [1, 2.5], [true, 2], [true, false], [1, "a"], [])
println([1, nothing], [1, 2.0, nothing], [nothing], [true, nothing], ["a", nothing], [1, "a", nothing])

# expect: [1, 2][1.0, 2.5][1, 2]Bool[1, 0]Any[1, "a"]Any[]
# expect: Union{Nothing, Int64}[1, nothing]Union{Nothing, Float64}[1.0, 2.0, nothing][nothing]Union{Nothing, Bool}[1, nothing]Union{Nothing, String}["a", nothing]Any[1, "a", nothing]
