println(Vector{Tuple{Union{Int,Bool}}} == Vector{Union{Tuple{Int},Tuple{Bool}}})

# error: 1:40: unsupported: comparing Tuple{Union{Bool, Int64}} with Union{Tuple{Bool}, Tuple{Int64}}
