println(Int == Int, Int == Real, Union{Int,Nothing} == Union{Nothing,Int}, NTuple{2,Int} == Tuple{Int,Int})

# expect: truefalsetruetrue
