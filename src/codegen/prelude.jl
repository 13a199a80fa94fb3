# The subset's Base. Names that start with __ are hidden from programs: they are intrinsics
# (emit/intrinsics.c), builtins (runtime/builtins.c) or helpers defined here.
#
# A method is expanded into its callers unless it is @noinline. A call that no method here accepts
# is refused as unsupported; one that reaches `= __absent` is a MethodError, as it is in Julia.

const __Inert = Union{Nothing,String}
const __Concrete = Union{Bool,Int64,Float64}
const __Range = UnitRange{Int64}
const Int = Int64

# ---- Identity and types

typeof(::T) where {T} = T
typeof(::Type) = __raise("unsupported: the type of a type")

===(a, b) = false
===(a::T, b::T) where {T} = __same(a, b)
!==(a, b) = !(a === b)
__same(a, b) = __same_bits(a, b)
__same(::Nothing, ::Nothing) = true
__same(a::Integer, b::Integer) = __eq(a, b)
__same(a::String, b::String) = a == b
__same(a::__Range, b::__Range) = __start(a) == __start(b) && __stop(a) == __stop(b)

# ---- Conversion

Int64(x::Int64) = x
Int64(x::Bool) = __zext(x)
Int64(x::Float64) = __fits(x) && __trunc(x) == x ? __fptosi(x) : __inexact(Int64, x)
Float64(x::Float64) = x
Float64(x::Integer) = __sitofp(Int64(x))
Bool(x::Real) = x == 1 || x != 0 && __inexact(Bool, x)
__fits(x) = -9.223372036854775808e18 <= x && x < 9.223372036854775808e18
__inexact(T, x) = __raise("InexactError: ", T, "(", x, ")")

convert(::Type{T}, x) where {T} = __convert(T, x)
convert(::Type{Int64}, x::Real) = Int64(x)
convert(::Type{Float64}, x::Real) = Float64(x)
convert(::Type{Bool}, x::Real) = Bool(x)
# The same, with no call when x is a T already.
__as(::Type{T}, x) where {T} = convert(T, x)
__as(::Type{T}, x::T) where {T} = x

zero(::Type{T}) where {T<:__Concrete} = T(0)
one(::Type{T}) where {T<:__Concrete} = T(1)
zero(::Union{Type{Number},Type{Real},Type{Integer}}) = 0
zero(::T) where {T<:Real} = T(0)
one(::T) where {T<:Real} = T(1)
zero(::Union{__Inert,Type{Any}}) = __absent

# `a` in the type that Julia computes with when it meets `b`.
__with(a::Integer, b::Integer) = Int64(a)
__with(a::Real, b::Real) = Float64(a)

# ---- Arithmetic

+(a::Int64, b::Int64) = __add(a, b)
+(a::Float64, b::Float64) = __fadd(a, b)
+(a::Bool, b::Float64) = a ? 1.0 + b : b
+(a::Float64, b::Bool) = b + a
+(a::Real, b::Real) = __with(a, b) + __with(b, a)
+(a::Real) = __with(a, a)

-(a::Int64, b::Int64) = __sub(a, b)
-(a::Float64, b::Float64) = __fsub(a, b)
-(a::Real, b::Real) = __with(a, b) - __with(b, a)
-(a::Integer) = 0 - a
-(a::Float64) = __fneg(a)

*(a::Int64, b::Int64) = __mul(a, b)
*(a::Float64, b::Float64) = __fmul(a, b)
*(a::Bool, b::Bool) = __and(a, b)
*(a::Bool, b::Float64) = a ? b : __copysign(0.0, b)
*(a::Float64, b::Bool) = b * a
*(a::Real, b::Real) = __with(a, b) * __with(b, a)

/(a::Real, b::Real) = __fdiv(Float64(a), Float64(b))

+(::Union{Real,__Inert,Vector}, ::__Inert) = __absent
+(::Union{__Inert,Vector}, ::Real) = __absent
+(::Real, ::Vector) = __absent
-(::Union{Real,__Inert,Vector}, ::__Inert) = __absent
-(::Union{__Inert,Vector}, ::Real) = __absent
-(::Real, ::Vector) = __absent
-(::__Inert) = __absent
*(::Real, ::__Inert) = __absent
*(::__Inert, ::Real) = __absent
*(::Nothing, ::Nothing) = __absent
*(::Vector, ::Vector) = __absent
/(::Union{Real,__Inert}, ::__Inert) = __absent
/(::__Inert, ::Real) = __absent

const __MIN = -9223372036854775808
__divide_error() = __raise("DivideError: integer division error")

div(a::Int64, b::Int64) = b == 0 || b == -1 && a == __MIN ? __divide_error() : __sdiv(a, b)
div(a::Float64, b::Float64) = round((a - rem(a, b)) / b)
div(a::Bool, b::Bool) = b ? a : __divide_error()
div(a::Real, b::Real) = div(__with(a, b), __with(b, a))

rem(a::Int64, b::Int64) = b == 0 ? __divide_error() : b == -1 ? 0 : __srem(a, b)
rem(a::Float64, b::Float64) = __frem(a, b)
rem(a::Bool, b::Bool) = b ? false : __divide_error()
rem(a::Real, b::Real) = rem(__with(a, b), __with(b, a))

function mod(a::Int64, b::Int64)
    r = rem(a, b)
    r != 0 && __xor(r, b) < 0 ? r + b : r
end
function mod(a::Float64, b::Float64)
    r = rem(a, b)
    r == 0.0 ? __copysign(0.0, b) : __xor(r > 0.0, b > 0.0) ? r + b : r
end
mod(a::Bool, b::Bool) = rem(a, b)
mod(a::Real, b::Real) = mod(__with(a, b), __with(b, a))

const ÷ = div
const % = rem

abs(x::Bool) = x
abs(x::Int64) = x < 0 ? -x : x
abs(x::Float64) = __fabs(x)
abs(::Union{__Inert,Vector}) = __absent

__domain_error(x, why) = __raise("DomainError with ", x, ": ", why)
sqrt(x::Float64) = x < 0.0 ? __domain_error(x, "sqrt of a negative number is complex") : __sqrt(x)
sqrt(x::Integer) = sqrt(Float64(x))
sqrt(::Union{__Inert,Vector}) = __absent

round(x::Integer) = x
round(x::Float64) = __rint(x)
round(::Type{T}, x::Real) where {T<:__Concrete} = T(round(x))

min(a::T, b::T) where {T<:Integer} = b < a ? b : a
min(a::Float64, b::Float64) = __fmin(a, b)
min(a::Real, b::Real) = min(__with(a, b), __with(b, a))
min(a::String, b::String) = b < a ? b : a
min(a::Real) = a
min(a, b, c) = min(min(a, b), c)
min(a, b, c, d) = min(min(a, b, c), d)

max(a::T, b::T) where {T<:Integer} = b < a ? a : b
max(a::Float64, b::Float64) = __fmax(a, b)
max(a::Real, b::Real) = max(__with(a, b), __with(b, a))
max(a::String, b::String) = b < a ? a : b
max(a::Real) = a
max(a, b, c) = max(max(a, b), c)
max(a, b, c, d) = max(max(a, b, c), d)

# ---- Powers

__negative_exponent(n) = __domain_error(n, "cannot raise an integer to a negative power")

@noinline function __integer_power(x, n)
    n < 0 && x != 1 && x != -1 && __negative_exponent(n)
    result = 1
    while n != 0
        if __and(n, 1) == 1
            result *= x
        end
        x *= x
        n = __lshr(n, 1)
    end
    result
end

^(x::Int64, n::Integer) = __integer_power(x, Int64(n))
^(x::Bool, n::Integer) = x || (n < 0 ? __negative_exponent(n) : n == 0)
^(x::Float64, n::Integer) = __power(x, Int64(n))
^(x::Integer, y::Float64) = Float64(x)^y
function ^(x::Float64, y::Float64)
    x < 0.0 && __trunc(y) != y && y == y && __domain_error(x, "the power is complex")
    __power(x, y)
end

# Lowering calls these when the exponent is a literal.
__square(x) = x^Int64(2)
__square(x::Real) = x * x
__cube(x) = x^Int64(3)
__cube(x::Real) = x * x * x
__negative_power(x, n) = x^n
__negative_power(x::Bool, n) = (1 / x)^(-n)
__negative_power(x::Union{Int64,Float64}, n) = n == -1 ? 1 / x : Float64(x)^n

# ---- Comparison

!(a::Bool) = __xor(a, true)
!(::Union{Int64,Float64,__Inert,Vector}) = __absent

==(a, b) = a === b
==(a::Integer, b::Integer) = __eq(Int64(a), Int64(b))
==(a::Float64, b::Float64) = __feq(a, b)
==(a::String, b::String) = __string_compare(a, b) == 0
<(a::Integer, b::Integer) = __slt(Int64(a), Int64(b))
<(a::Float64, b::Float64) = __flt(a, b)
<(a::String, b::String) = __string_compare(a, b) < 0
<=(a::Integer, b::Integer) = __sle(Int64(a), Int64(b))
<=(a::Float64, b::Float64) = __fle(a, b)
<=(a, b) = a < b || a == b

# Not every Int64 is a Float64, so a tie after rounding is settled between integers.
==(a::Float64, b::Integer) = a == Float64(b) && __fits(a) && __fptosi(a) == b
==(a::Integer, b::Float64) = b == a
<(a::Float64, b::Integer) = a < Float64(b) || a == Float64(b) && __fits(a) && __fptosi(a) < b
<(a::Integer, b::Float64) = Float64(a) < b || Float64(a) == b && (!__fits(b) || a < __fptosi(b))

<(::Real, ::Union{__Inert,Vector}) = __absent
<(::Union{__Inert,Vector}, ::Real) = __absent

!=(a, b) = !(a == b)
>(a, b) = b < a
>=(a, b) = b <= a
const ≠ = (!=)
const ≤ = (<=)
const ≥ = (>=)

@noinline function ==(a::AbstractVector, b::AbstractVector)
    length(a) == length(b) || return false
    for i in 1:length(a)
        a[i] == b[i] || return false
    end
    true
end
==(a::__Range, b::__Range) = a === b || __has_none(a) && __has_none(b)

# ---- Ranges, vectors and strings

__range(a::Int64, b::Int64) = __new(__Range, a, b < a ? a - 1 : b)
__range(a::T, b::S) where {T,S} = __raise("unsupported: a range from ", T, " to ", S)

length(v::Vector) = __length(v)
length(r::__Range) = __stop(r) - __start(r) + 1
length(s::String) = __string_length(s)
length(::Real) = 1
length(::Nothing) = __absent

eltype(::AbstractVector{T}) where {T} = T
eltype(::Type{Vector{T}}) where {T} = T
eltype(::T) where {T<:Real} = T

__out_of_bounds(v::T, i) where {T} =
    __raise("BoundsError: attempt to access ", length(v), "-element ", T, " at index [", i, "]")
__bad_index(i::T) where {T} = __raise("ArgumentError: invalid index: ", i, " of type ", T)
__offset(v, i::Int64) = __ult(i - 1, length(v)) ? i - 1 : __out_of_bounds(v, i)
__offset(v, i::Real) = __bad_index(i)

getindex(v::Vector, i::Real) = __load(v, __offset(v, i))
getindex(r::__Range, i::Real) = __start(r) + __offset(r, i)
getindex(::Type{T}) where {T} = __new_vector(T, 0)
getindex(::Nothing, i) = __absent

function setindex!(v::Vector{T}, x, i::Real) where {T}
    item = __as(T, x)
    __store(v, __offset(v, i), item)
    v
end

function push!(v::Vector{T}, x) where {T}
    item = __as(T, x)
    n = __length(v)
    n == __capacity(v) && __grow(v)
    __store(v, n, item)
    __set_length(v, n + 1)
    v
end
push!(v::Vector, x, y) = push!(push!(v, x), y)
push!(v::Vector, x, y, z) = push!(push!(v, x, y), z)
push!(::Union{Real,__Inert}, x) = __absent

@noinline function fill(x::T, n::Integer) where {T}
    v = __new_vector(T, Int64(n))
    for i in 0:n-1
        __store(v, i, x)
    end
    v
end
fill(x, ::Float64) = __absent
zeros(n::Integer) = fill(0.0, n)
zeros(::Type{T}, n::Integer) where {T<:__Concrete} = fill(zero(T), n)
zeros(::Float64) = __absent

# ---- Arithmetic on vectors of numbers

__at(v::Vector, i) = __load(v, i)
__at(x::Real, i) = x

@noinline function __elementwise(f, a, b, n)
    v = __new_vector(typeof(f(one(eltype(a)), one(eltype(b)))), n)
    for i in 0:n-1
        __store(v, i, f(__at(a, i), __at(b, i)))
    end
    v
end
__common_length(a, b) = length(a) == length(b) ? length(a) :
    __raise("DimensionMismatch: the lengths are ", length(a), " and ", length(b))

+(a::Vector{T}, b::Vector{S}) where {T<:__Concrete,S<:__Concrete} =
    __elementwise(+, a, b, __common_length(a, b))
-(a::Vector{T}, b::Vector{S}) where {T<:__Concrete,S<:__Concrete} =
    __elementwise(-, a, b, __common_length(a, b))
*(a::Vector{T}, b::Real) where {T<:__Concrete} = __elementwise(*, a, b, length(a))
*(a::Real, b::Vector{T}) where {T<:__Concrete} = b * a
/(a::Vector{T}, b::Real) where {T<:__Concrete} = __elementwise(/, a, b, length(a))
-(a::Vector{T}) where {T<:__Concrete} = a * -1
zero(a::Vector{T}) where {T<:__Concrete} = zeros(T, length(a))

# ---- What `for` is lowered to

__has_none(r::__Range) = __stop(r) < __start(r)
__has_none(v::Vector) = __length(v) == 0
__has_none(::Real) = false
__has_none(::Nothing) = __raise("MethodError: no method matching iterate(::Nothing)")
__has_none(::T) where {T} = __raise("unsupported: a loop over a ", T)

__first_position(r::__Range) = __start(r)
__first_position(_) = 0
__next_position(i) = i + 1

__item(::__Range, i) = i
__item(v::Vector, i) = __load(v, i)
__item(x::Real, i) = x

__is_last(r::__Range, i) = i == __stop(r)
__is_last(v::Vector, i) = i + 1 >= __length(v)
__is_last(::Real, i) = true
