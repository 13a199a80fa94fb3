println(Int == Int, Int == Real, Vector == Vector, Union{Int,Nothing} == Union{Nothing,Int}, Tuple{Union{Int,String}} == Union{Tuple{Int},Tuple{String}}, Tuple{Union{Int,String},Union{Int,Bool}} <: Union{Tuple{Int,Any},Tuple{String,Int}}, NTuple{2,Int} == Tuple{Int,Int}, Union{} == Union{})

# expect: truefalsetruetruetruefalsetruetrue
