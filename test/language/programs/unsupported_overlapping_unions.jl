f(x::Union{Int,String}) = 1
f(x::Real) = 2
f(1)

# error: 3:1: unsupported: choosing between the overlapping methods of lines 1 and 2 for f(::Int64)
