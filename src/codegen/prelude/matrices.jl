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

# ---- Products. Each adds up its terms as Julia's LinearAlgebra does.

*(a::Matrix{<:Number}, b::AbstractArray{<:Number}) = __product(a, b, true)
*(a::Vector{<:Number}, b::Matrix{<:Number}) = __reshaped(a, length(a), 1) * b

@noinline function __product(a::Matrix{T}, b::AbstractArray{S}, scale) where {T,S}
    rows, n, columns = size(a, 1), size(a, 2), size(b, 2)
    n == size(b, 1) || __raise("DimensionMismatch: the sizes are ", size(a), " and ", size(b))
    c = __product_array(__static_type(a[1] * b[1] + a[1] * b[1]), b, rows, columns)
    R = eltype(c)
    (n == 0 || length(c) == 0) && return __filled(c, zero(R))
    by_blas = T === R && T <: __Float && (b isa Vector || S <: __Float) || b isa Matrix && Union{T,S} <: __Float
    by_blas && b isa Array || return __add_products(c, a, b)
    if b isa Matrix && rows == n == columns && 2 <= n <= 3
        for j in 1:n, i in 1:n
            term = a[i, 1] * b[1, j] + a[i, 2] * b[2, j]
            term = n == 3 ? term + a[i, 3] * b[3, j] : term
            c[i, j] = scale === true ? term : term * scale
        end
    else
        __blas(c, convert(Matrix{R}, a), convert(typeof(c), b), R(scale)) ||
            __raise("unsupported: a product of float matrices without OpenBLAS; install libopenblas.so.0")
    end
    c
end
__product_array(::Type{R}, b, rows, columns) where {R} = b isa AbstractVector ? __array(R, rows) : __array(R, rows, columns)
__product_array(::Nothing, b, rows, columns) = __raise("unsupported: a matrix product whose element type is not inferred")

__blas(c::Array{Float64}, a, b, scale) = ccall(:jlt_math_product, Bool, (Int64, Int64, Int64, Cint, Cint, Cint, Float64),
    __data(c), __data(a), __data(b), size(a, 1), size(a, 2), b isa Vector ? 0 : size(b, 2), scale)
__blas(c::Array{Float32}, a, b, scale) = ccall(:jlt_math_productf, Bool, (Int64, Int64, Int64, Cint, Cint, Cint, Float32),
    __data(c), __data(a), __data(b), size(a, 1), size(a, 2), b isa Vector ? 0 : size(b, 2), scale)

function __add_products(c::Vector, a, b)
    for i in 1:length(c)
        c[i] = zero(a[i] * b[1] + a[i] * b[1])
    end
    for k in 1:length(b), i in 1:length(c)
        c[i] += a[i, k] * b[k]
    end
    c
end
function __add_products(c::Matrix{R}, a, b) where {R}
    is_small = __plain_size(R) <= 16
    for j in 1:size(b, 2), i in 1:size(a, 1)
        total = is_small ? zero(R) : zero(a[i, 1] * b[1, j] + a[i, 1] * b[1, j])
        for k in 1:size(a, 2)
            is_small && iszero(b[k, j]) || (total = __multiply_add(promote(a[i, k], b[k, j], total)...))
        end
        c[i, j] = total
    end
    c
end

one(a::Matrix{T}) where {T<:Number} = __must_be_square(a) &&
    __reshaped(T[(i - 1) % (size(a, 1) + 1) == 0 ? one(T) : zero(T) for i in 1:length(a)], size(a)...)
__must_be_square(a) = size(a, 1) == size(a, 2) ||
    __raise("DimensionMismatch: a matrix of size ", size(a), " is not square")

function ^(a::Matrix{T}, n::__Bits) where {T<:Number}
    __must_be_square(a)
    n >= 0 && (T === Int64 || !(T <: Integer)) && __static_type(a * a) === typeof(a) ||
        __raise("unsupported: a ", typeof(a), " to the power ", n)
    n == 0 ? one(a) : __power(a[:, :], n)
end

# Julia groups three or four factors so that they take the fewest steps, which changes their rounding.
*(a::Matrix, b::Matrix, x::AbstractVector) = a * (b * x)
*(a::Matrix, b::Matrix, c::Matrix, x::AbstractVector) = a * b * (c * x)
function *(a::Matrix, b::Matrix, c::Matrix)
    (i, j), (k, l) = size(a), size(c)
    j * l * (i + k) < i * k * (j + l) ? a * (b * c) : (a * b) * c
end
function *(a::Matrix, b::Matrix, c::Matrix, d::Matrix)
    size(a) == size(b) == size(c) == size(d) ? (a * b) * (c * d) : __in_any_order(a, b, c, d)
end
*(k::Number, a::Matrix, b::AbstractArray) = __scaled_product(k, a, b)
*(a::Matrix, b::AbstractArray, k::Number) = __scaled_product(k, a, b)
__scaled_product(k, a, b) = __in_any_order(k, a, b)
__scaled_product(k::Union{Int64,Float64}, a::Matrix{Float64}, b::Array{Float64}) =
    k == 0 ? __in_any_order(k, a, b) : __product(a, b, k)
*(k::Number, a::Union{Number,Matrix}, b::Matrix, c::AbstractArray) = __in_any_order(k, a, b, c)
*(a::Matrix, b::AbstractArray, c::Union{Number,AbstractArray}, k::Number) = __in_any_order(a, b, c, k)
__in_any_order(first, rest...) = (first, rest...) isa Tuple{Vararg{Union{Int64,AbstractArray{Int64}}}} ?
    __fold(*, first, rest) : __raise("unsupported: this chain of matrix products; add parentheses")
