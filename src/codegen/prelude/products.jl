# ---- Products of matrices. Floats are added in order. For other numbers, the operations and their
# order are those of Julia's LinearAlgebra, since overflow or a program's own methods can show them.

*(a::Matrix{<:Number}, b::AbstractArray{<:Number}) = __product(a, b, nothing, __static_type(a[1] * b[1] + a[1] * b[1]))
*(a::Vector{<:Number}, b::Matrix{<:Number}) = __reshaped(a, length(a), 1) * b

# a * b * scale, with elements of type `R`. The scale may be `nothing`.
@noinline function __product(a::Matrix{T}, b::AbstractArray{S}, scale, R) where {T,S}
    rows, n, columns = size(a, 1), size(a, 2), size(b, 2)
    n == size(b, 1) || __raise("DimensionMismatch: the sizes are ", size(a), " and ", size(b))
    c = __product_array(R, b, rows, columns)
    (n == 0 || length(c) == 0 || scale !== nothing && iszero(scale)) && return __filled(c, zero(R))
    # Where Julia calls BLAS, it converts the elements first and skips no zeros.
    in_floats = scale !== nothing ? T === S === R && R <: __Float :
        b isa Vector ? T === R && R <: __Float : b isa Matrix && Union{T,S} <: __Float
    in_floats && return __float_product(c, a, b, scale)
    (scale === nothing || scale == one(scale)) && return __add_products(c, a, b)
    b isa Matrix && __plain_size(R) > 16 || return __add_products(c, a, b * scale)
    convert(typeof(c), __add_products(c, a, b) * scale)
end
__product_array(::Type{R}, b, rows, columns) where {R} = b isa AbstractVector ? __array(R, rows) : __array(R, rows, columns)
__product_array(::Nothing, b, rows, columns) = __raise("unsupported: a matrix product whose element type is not inferred")

function __float_product(c::Array{R}, a, b, scale) where {R}
    rows, n, columns = size(a, 1), size(a, 2), size(b, 2)
    # Only Julia's formulas for 2×2 and 3×3 matrices do not start from 0.0, so only they give -0.0.
    __filled(c, b isa Matrix && rows == n == columns && 2 <= n <= 3 ? -zero(R) : zero(R))
    for j in 1:columns, k in 1:n
        factor = R(b[k+(j-1)*n])
        for i in 1:rows
            c[i, j] += a[i, k] * factor
        end
    end
    scale === nothing ? c : c * R(scale)
end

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
            is_small && iszero(b[k, j]) && continue
            x, y, before = promote(a[i, k], b[k, j], total)
            total = x * y + before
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

# ---- Chains. Julia regroups three or four factors to save steps, which overflow can show.

const __RealMatrix = Matrix{<:Real}
const __RealArray = AbstractArray{<:Real}

__times(a, b, ::Nothing) = a * b
__times(a, b, k::Number) = a * (b * k)
__times(a, b::Array, k::Number) = __product(a, b, k, promote_type(eltype(a), eltype(b), typeof(k)))

__steps(i, j, k, l) = (i * k * (j + l), j * l * (i + k))
function __three(a, b, c, k)
    from_left, from_right = __steps(size(a)..., size(c)...)
    from_right < from_left ? a * __times(b, c, k) : __times(a * b, c, k)
end
@noinline function *(a::Matrix, b::Matrix, c::Matrix, d::Matrix)
    (i, j), k, (l, m) = size(a), size(c, 1), size(d)
    halves = i * j * k + k * l * m + i * k * m
    ab_c, a_bc = __steps(i, j, k, l)
    bc_d, b_cd = __steps(j, k, l, m)
    but_d, but_a = i * l * m, i * j * m
    least = min(halves, min(ab_c, a_bc) + but_d, min(bc_d, b_cd) + but_a)
    least == halves && return (a * b) * (c * d)
    least == ab_c + but_d && return ((a * b) * c) * d
    least == b_cd + but_a && return a * (b * (c * d))
    least == a_bc + but_d ? (a * (b * c)) * d : a * ((b * c) * d)
end

*(a::Matrix, b::Matrix, c::Matrix) = __three(a, b, c, nothing)
*(a::Matrix, b::Matrix, c::Matrix, k::Number) = __three(a, b, c, k)
*(k::Real, a::__RealMatrix, b::__RealMatrix, c::__RealMatrix) = __three(a, b, c, k)
*(a::Matrix, b::AbstractArray, k::Number) = __times(a, b, k)
*(k::Real, a::__RealMatrix, b::__RealArray) = __times(a, b, k)
*(k::Number, l::Number, a::Matrix, b::AbstractArray) = (k * l) * a * b
*(a::Matrix, b::AbstractArray, k::Number, l::Number) = a * b * (k * l)
*(a::Matrix, b::Matrix, x::AbstractVector) = a * (b * x)
*(a::Union{Number,Matrix}, b::Matrix, c::Matrix, x::AbstractVector) = a * b * (c * x)
*(a::Matrix, b::Matrix, x::AbstractVector, k::Number) = a * (b * x * k)
