println(Array{Int}(undef, 0), " ", Array{Int}(undef, 0, 2), " ", Matrix{Int}(undef, (3, 0)))
println(Vector{String}(undef, (1,)), Vector(1:3), (2:2:8)[[3, 1]])

# expect: Int64[] Matrix{Int64}(undef, 0, 2) Matrix{Int64}(undef, 3, 0)
# expect: [#undef][1, 2, 3][6, 2]
