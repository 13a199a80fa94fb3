f(::Union{Real,AbstractVector}...) = 1
f(::Union{AbstractVector,Integer}) = 2
f(::Union{Bool,AbstractVector}...) = 3
f(::Union{Number,Vector}) = 4
f(::Real) = 5
f(true)

# error: 6: MethodError
