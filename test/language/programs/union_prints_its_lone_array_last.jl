println(Union{String,Vector{Int}}, Union{Vector{Int},Vector{Bool},String}, Union{Nothing,Matrix{Int},String}, Union{Vector,String}, Union{AbstractVector,String,Int}, Union{Vector{Int},UnitRange{Int}})

# expect: Union{String, Vector{Int64}}Union{Vector{Bool}, Vector{Int64}, String}Union{Nothing, String, Matrix{Int64}}Union{String, Vector}Union{Int64, String, AbstractVector}Union{UnitRange{Int64}, Vector{Int64}}
