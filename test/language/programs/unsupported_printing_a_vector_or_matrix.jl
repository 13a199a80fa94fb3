println(Union{Vector{Int},Matrix{Int}})

# error: 1:1: unsupported: printing Union{Matrix{Int64}, Vector{Int64}}, which Julia names by several aliases
