# ---- Arithmetic on arrays

__have_one_size(a) = true
__have_one_size(a, b, rest...) = size(a) == size(b) ? __have_one_size(b, rest...) :
    __raise("DimensionMismatch: the sizes are ", size(a), " and ", size(b))
function __pairwise(f, a, b)
    __have_one_size(a, b)
    result = [f(a[i], b[i]) for i in 1:length(a)]
    a isa Matrix ? __reshaped(result, __rows(a), __columns(a)) : result
end
+(a::AbstractArray{T,N}, b::AbstractArray{S,N}) where {T,S,N} = __pairwise(+, a, b)
-(a::AbstractArray{T,N}, b::AbstractArray{S,N}) where {T,S,N} = __pairwise(-, a, b)
+(a::AbstractRange) = a
+(a::Array) = map(+, a)
-(a::Array) = map(-, a)
*(a::Array, k::Number) = map(x -> x * k, a)
*(k::Number, a::Array) = map(x -> k * x, a)
*(a::Array{Bool}, ::Bool) = __raise("unsupported: BitArray")
*(k::Bool, a::Array{Bool}) = a * k
/(a::Array, k::Number) = map(x -> x / k, a)

@noinline function ==(a::AbstractArray, b::AbstractArray)
    size(a) == size(b) || return false
    a isa AbstractRange && a === b && return true
    for i in 1:length(a)
        a[i] == b[i] || return false
    end
    true
end
