println([1] < [2])

# error: 1:13: unsupported: the method Base.isless(::Vector{Int64}, ::Vector{Int64})
