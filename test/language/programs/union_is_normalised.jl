println(Union{Int,Nothing}, " ", Union{String,Int,Float64}, " ", Union{Int,Real}, " ", Union{Int}, " ", Union{})
println(Union{Int,String} === Union{String,Int}, " ", Union{Int8,Int16} <: Signed)

# expect: Union{Nothing, Int64} Union{Float64, Int64, String} Real Int64 Union{}
# expect: true true
