println(Vector{Vector{Tuple{Union{Int,Bool}}}} == Vector{Vector{Union{Tuple{Int},Tuple{Bool}}}})

# error: 1:48: unsupported: comparing Tuple{Union{Bool, Int64}} with Union{Tuple{Bool}, Tuple{Int64}}
