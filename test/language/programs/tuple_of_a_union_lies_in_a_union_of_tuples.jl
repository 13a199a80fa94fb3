println(Tuple{Union{Int,Bool}} <: Union{Tuple{Int},Tuple{Bool}})
println(Tuple{Union{Int,Bool},Int} == Union{Tuple{Int,Int},Tuple{Bool,Int}})
println(Tuple{Union{Int,Bool},Union{Int,Bool}} <: Union{Tuple{Int,Int},Tuple{Bool,Bool}})

# expect: true
# expect: true
# expect: false
