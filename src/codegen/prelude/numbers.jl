# ---- Conversion

__inexact(T, x) = __raise("InexactError: ", T, "(", x, ")")
__is_negative(x::T) where {T} = T <: Signed && __lt(x, __cast(T, 0))
__signed(x::T) where {T} = __cast(__with_sign(T, true), x)
__unsigned(x::T) where {T} = __cast(__with_sign(T, false), x)
__magnitude(x) = __unsigned(abs(x))

typemin(::Type{T}) where {T<:__Integer} =
    T <: Signed ? __shl(__cast(T, 1), __cast(T, __width(T) - 1)) : __cast(T, 0)
typemax(::Type{T}) where {T<:__Integer} = ~typemin(T)
typemin(::Type{T}) where {T<:__Float} = T(-Inf)
typemax(::Type{T}) where {T<:__Float} = T(Inf)
typemin(::T) where {T<:__Real} = typemin(T)
typemax(::T) where {T<:__Real} = typemax(T)

# The upper limit is a power of two, so a float holds it exactly.
__fits(::Type{T}, x::F) where {T,F} =
    __cast(F, typemin(T)) <= x && x < __cast(F, __shr(typemax(T), __cast(T, 1)) + true) * 2
__fits(::Type{Bool}, x::F) where {F} = 0 <= x <= 1

(::Type{T})(x::T) where {T<:__Float} = x
(::Type{T})(x::T) where {T<:__Integer} = x
(::Type{T})(x::__Real) where {T<:__Float} = __cast(T, x)
function (::Type{T})(x::S) where {T<:__Integer,S<:__Real}
    T === Bool && return x == 1 || x != 0 && __inexact(T, x)
    S <: __Float && return __fits(T, x) && __trunc(x) == x ? __cast(T, x) : __inexact(T, x)
    y = __cast(T, x)
    __eq(__cast(S, y), x) && __is_negative(y) == __is_negative(x) ? y : __inexact(T, x)
end
(::Type{T})(::Union{__Inert,Array,Tuple}) where {T<:__Real} = __absent
(::Type{T})(x::T) where {T<:Number} = x
Real(x::Real) = x
Number(x::Number) = x
Integer(x::__Real) = x isa Integer ? x : Int64(x)
Signed(x::__Real) = x isa __Bits ? __with_sign(typeof(x), true)(x) : Int64(x)
Unsigned(x::__Real) = x isa __Bits ? __with_sign(typeof(x), false)(x) : UInt64(x)
AbstractFloat(x::__Real) = x isa AbstractFloat ? x : Float64(x)

zero(::Type{T}) where {T<:__Real} = __cast(T, 0)
one(::Type{T}) where {T<:__Real} = __cast(T, 1)
zero(::Type{T}) where {T<:Number} = convert(T, 0)
one(::Type{T}) where {T<:Number} = convert(T, 1)
zero(x::Number) = convert(typeof(x), 0)
one(::T) where {T<:Number} = one(T)
iszero(x) = x == zero(x)
zero(::Union{__Inert,Type{Any},Type{String}}) = __absent

# `a` in the type that Julia computes with when it meets `b`: wrapped to fit, or checked.
__with(a::T, ::S) where {T,S} = __cast(__promote_numbers(T, S), a)
__checked(a::T, ::S) where {T,S} = __promote_numbers(T, S)(a)

# ---- Arithmetic

+(a::T, b::T) where {T<:__Real} = __add(a, b)
+(a::__Real, b::__Real) = __add(__with(a, b), __with(b, a))
+(a::Bool, b::Bool) = Int64(a) + b
+(a::Bool, b::__Float) = a ? 1 + b : b
+(a::__Float, b::Bool) = b + a
+(a::Number) = a
+(a::Bool) = Int64(a)

-(a::T, b::T) where {T<:__Real} = __sub(a, b)
-(a::__Real, b::__Real) = __sub(__with(a, b), __with(b, a))
-(a::Bool, b::Bool) = Int64(a) - b
-(a::T) where {T<:__Bits} = __sub(__cast(T, 0), a)
-(a::__Float) = __neg(a)
-(a::Bool) = 0 - a

*(a::T, b::T) where {T<:__Real} = __mul(a, b)
*(a::__Real, b::__Real) = __mul(__with(a, b), __with(b, a))
*(a::Bool, b::__Float) = a ? b : __copysign(zero(b), b)
*(a::__Float, b::Bool) = b * a
*(a::Number) = a

# Julia has methods for these, which a program's own floats would reach.
+(::Bool, x::AbstractFloat) = __raise("unsupported: a Bool + a ", typeof(x))
+(x::AbstractFloat, b::Bool) = b + x
*(::Bool, x::AbstractFloat) = __raise("unsupported: a Bool * a ", typeof(x))
*(x::AbstractFloat, b::Bool) = b * x

/(a::T, b::T) where {T<:__Real} = T <: __Float ? __div(a, b) : Float64(a) / Float64(b)
/(a::T, b::S) where {T<:__Real,S<:__Real} =
    Union{T,S} <: Integer ? Float64(a) / Float64(b) : __div(__with(a, b), __with(b, a))

+(::__Plain, ::Union{__Inert,Tuple}) = __absent
+(::Union{__Inert,AbstractArray,Tuple}, ::__Real) = __absent
+(::__Real, ::AbstractArray) = __absent
-(::__Plain, ::Union{__Inert,Tuple}) = __absent
-(::Union{__Inert,AbstractArray,Tuple}, ::__Real) = __absent
-(::__Real, ::AbstractArray) = __absent
-(::Union{__Inert,Tuple}) = __absent
*(::__Real, ::Union{__Inert,Tuple}) = __absent
*(::Union{__Inert,Tuple}, ::__Real) = __absent
*(::Nothing, ::Nothing) = __absent
*(::Vector, ::Vector) = __absent
/(::Union{__Real,__Inert}, ::__Inert) = __absent
/(::Union{__Inert,Tuple}, ::__Real) = __absent
^(::Union{Nothing,Vector,Tuple}, ::__Real) = __absent
^(::__Real, ::Union{__Inert,Vector,Tuple}) = __absent
div(::__Plain, ::__Plain) = __absent
rem(::__Plain, ::__Plain) = __absent
mod(::__Plain, ::__Plain) = __absent

__divide_error() = __raise("DivideError: integer division error")
__with_sign_of(x, sign) = sign < 0 ? -x : x

function div(a::T, b::T) where {T<:__Real}
    T === Float64 && return __rint((a - rem(a, b)) / b)
    T === Float32 && return T(__trunc(Float64(a) / Float64(b)))
    b == zero(T) || T <: Signed && b == -one(T) && a == typemin(T) ? __divide_error() : __div(a, b)
end
div(a::__Real, b::__Real) = div(__checked(a, b), __checked(b, a))
div(a::__Signed, b::__Unsigned) = __with_sign_of(__signed(div(__magnitude(a), b)), a)
div(a::__Unsigned, b::__Signed) = __with_sign_of(div(a, __magnitude(b)), b)

function rem(a::T, b::T) where {T<:__Real}
    T <: Integer && b == zero(T) && __divide_error()
    T <: Signed && b == -one(T) ? zero(T) : __rem(a, b)
end
rem(a::__Real, b::__Real) = rem(__checked(a, b), __checked(b, a))
rem(a::__Signed, b::__Unsigned) = __with_sign_of(__signed(rem(__magnitude(a), b)), a)
rem(a::__Unsigned, b::__Signed) = rem(a, __magnitude(b))
rem(a::__Integer, ::Type{T}) where {T<:__Integer} = T === Bool ? a & 1 != 0 : __cast(T, a)

function mod(a::T, b::T) where {T<:__Real}
    r = rem(a, b)
    T <: __Float && return r == zero(T) ? __copysign(r, b) : __xor(r > 0, b > 0) ? r + b : r
    T <: Signed && r != zero(T) && __is_negative(__xor(r, b)) ? r + b : r
end
mod(a::__Real, b::__Real) = mod(__checked(a, b), __checked(b, a))
function mod(a::__Signed, b::__Unsigned)
    r = rem(a, b)
    __unsigned(r + (r < 0) * b)
end
function mod(a::__Unsigned, b::__Signed)
    r = __signed(rem(a, b))
    r + (r != 0 && b < 0) * b
end
mod(a::__Integer, ::Type{T}) where {T<:__Integer} = rem(a, T)

const ÷ = div
const % = rem

abs(x::T) where {T<:__Real} = T <: __Float ? __abs(x) : T <: Signed && __is_negative(x) ? -x : x
abs(::Union{__Inert,Array,Tuple}) = __absent

round(x::T) where {T<:__Real} = T <: __Float ? __rint(x) : x
floor(x::T) where {T<:__Real} = T <: __Float ? __floor(x) : x
round(::Type{T}, x::__Real) where {T<:__Real} = T(round(x))
floor(::Type{T}, x::__Real) where {T<:__Real} = T(floor(x))
round(::Union{__Inert,Array,Tuple}) = __absent
floor(::Union{__Inert,Array,Tuple}) = __absent

min(a::T, b::T) where {T<:__Real} = T <: __Float ? __min(a, b) : b < a ? b : a
max(a::T, b::T) where {T<:__Real} = T <: __Float ? __max(a, b) : b < a ? a : b
min(a::__Real, b::__Real) = min(__checked(a, b), __checked(b, a))
max(a::__Real, b::__Real) = max(__checked(a, b), __checked(b, a))
min(a::Real) = a
max(a::Real) = a

# ---- Bits

~(a::T) where {T<:__Integer} = T === Bool ? !a : __xor(a, __cast(T, -1))
(&)(a::__Integer, b::__Integer) = __and(__with(a, b), __with(b, a))
|(a::__Integer, b::__Integer) = __or(__with(a, b), __with(b, a))
xor(a::__Integer, b::__Integer) = __xor(__with(a, b), __with(b, a))
const ⊻ = xor

# LLVM leaves a shift by the width or more undefined.
__left(x::T, n) where {T} = n < __width(T) ? __shl(x, __cast(T, n)) : zero(T)
__right(x::T, n) where {T} =
    n < __width(T) ? __shr(x, __cast(T, n)) : __is_negative(x) ? ~zero(T) : zero(T)
<<(x::__Integer, n::__Integer) = __is_negative(n) ? __right(+x, __magnitude(n)) : __left(+x, n)
>>(x::__Integer, n::__Integer) = __is_negative(n) ? __left(+x, __magnitude(n)) : __right(+x, n)
>>>(x::__Integer, n::__Integer) = __cast(typeof(+x), __unsigned(+x) >> n)

(&)(::__Real, ::__Real) = __absent
|(::__Real, ::__Real) = __absent
xor(::__Real, ::__Real) = __absent
<<(::__Real, ::__Real) = __absent
>>(::__Real, ::__Real) = __absent

# ---- Comparison

# Of two integers: is one negative, and the other of a type that cannot be?
__are_apart(a::T, b::S) where {T,S} =
    (T <: Signed) !== (S <: Signed) && (__is_negative(a) || __is_negative(b))

==(a::T, b::T) where {T<:__Real} = __eq(a, b)
<(a::T, b::T) where {T<:__Real} = __lt(a, b)
<=(a::T, b::T) where {T<:__Real} = __le(a, b)
==(a::__Real, b::__Real) = !__are_apart(a, b) && __eq(__with(a, b), __with(b, a))
<(a::__Real, b::__Real) = __are_apart(a, b) ? __is_negative(a) : __lt(__with(a, b), __with(b, a))
<=(a::__Real, b::__Real) = __are_apart(a, b) ? __is_negative(a) : __le(__with(a, b), __with(b, a))

# Not every integer is a float, so a tie after rounding is settled between integers.
==(a::F, b::T) where {F<:__Float,T<:__Bits} = a == F(b) && __fits(T, a) && __cast(T, a) == b
<(a::F, b::T) where {F<:__Float,T<:__Bits} = a < F(b) || a == F(b) && __fits(T, a) && __cast(T, a) < b
<(a::T, b::F) where {F<:__Float,T<:__Bits} = b == b && !(b <= a)
<=(a::__Float, b::__Bits) = a < b || a == b
<=(a::__Bits, b::__Float) = b == b && !(b < a)
==(a::__Bits, b::__Float) = b == a

isless(a::Real, b::Real) = a < b
isless(a::__Real, b::__Real) = a < b || a == a && (b != b || a == b && 1 / a < 1 / b)

# ---- Elementary functions

__domain_error(x, why) = __raise("DomainError with ", x, ": ", why)
__defined(y, x, why) = y != y && x == x ? __domain_error(x, why) : y

sqrt(x::__Float) = x < zero(x) ? __domain_error(x, "sqrt of a negative number is complex") : __sqrt(x)
sin(x::Float64) = __defined(ccall(:jlt_math_sin, Float64, (Float64,), x), x, "it is not finite")
sin(x::Float32) = __defined(ccall(:jlt_math_sinf, Float32, (Float32,), x), x, "it is not finite")
cos(x::Float64) = __defined(ccall(:jlt_math_cos, Float64, (Float64,), x), x, "it is not finite")
cos(x::Float32) = __defined(ccall(:jlt_math_cosf, Float32, (Float32,), x), x, "it is not finite")
log(x::Float64) = __defined(ccall(:jlt_math_log, Float64, (Float64,), x), x, "its log is complex")
log(x::Float32) = __defined(ccall(:jlt_math_logf, Float32, (Float32,), x), x, "its log is complex")
exp(x::Float64) = ccall(:jlt_math_exp, Float64, (Float64,), x)
exp(x::Float32) = ccall(:jlt_math_expf, Float32, (Float32,), x)
const √ = (sqrt)
sqrt(x::__Integer) = sqrt(Float64(x))
sin(x::__Integer) = sin(Float64(x))
cos(x::__Integer) = cos(Float64(x))
log(x::__Integer) = log(Float64(x))
log(base::__Real, x::__Real) = log(__checked(x, base)) / log(__checked(base, x))
exp(x::__Integer) = exp(Float64(x))
sqrt(::Union{__Inert,Vector,Tuple}) = __absent
sin(::Union{__Inert,Vector,Tuple}) = __absent
cos(::Union{__Inert,Vector,Tuple}) = __absent
log(::Union{__Inert,Vector,Tuple}) = __absent
exp(::Union{__Inert,Vector,Tuple}) = __absent

# ---- Powers

function __power(x, n)
    while n & 1 == 0
        x *= x
        n >>= 1
    end
    y = x
    while (n >>= 1) != 0
        x *= x
        if n & 1 != 0
            y *= x
        end
    end
    y
end

# Julia squares `x` first, for the type of the result, and then uses that square.
@noinline function __checked_power(base, n)
    square = base * base
    T = promote_type(typeof(base), typeof(square))
    x = convert(T, base)
    n < 0 && x != one(x) && -x != one(x) &&
        __domain_error(n, "cannot raise an integer to a negative power")
    m = __magnitude(n)
    m == 0 ? one(x) : m & 1 == 0 ? __power(convert(T, square), m >> 1) : __power(x, m)
end
^(x::Number, n::Integer) = __checked_power(x, n)
^(x::T, n::T) where {T<:Integer} = __checked_power(x, n)
__clamped(n) = n > typemax(Int64) ? typemax(Int64) : n < typemin(Int64) ? typemin(Int64) : n % Int64
^(x::Float64, n::Integer) = ccall(:jlt_math_pow_int, Float64, (Float64, Int64), x, __clamped(n))
^(x::Float32, n::Integer) = ccall(:jlt_math_pow_intf, Float32, (Float32, Int64), x, __clamped(n))
__real_power(z, x, y) = y == y ? __defined(z, x, "the power is complex") : z
^(x::Float64, y::Float64) = __real_power(ccall(:jlt_math_pow, Float64, (Float64, Float64), x, y), x, y)
^(x::Float32, y::Float32) = __real_power(ccall(:jlt_math_powf, Float32, (Float32, Float32), x, y), x, y)

# Lowering calls these when the exponent is a literal.
__square(x) = x^identity(2)
__square(x::__Real) = x * x
__cube(x) = x^identity(3)
__cube(x::__Real) = x * x * x
__negative_power(x, n) = inv(x)^(-n)
__negative_power(x::Union{Int64,Int8,Int16,Int32,UInt64,UInt8,UInt16,UInt32,__Float}, n) =
    n == -1 ? inv(x) : n == -2 ? __square(inv(x)) : AbstractFloat(x)^n
inv(x::Number) = one(x) / x

# ---- A program's own numbers

__lacks(op, T) = error(op, " not defined for ", T)

+(a::Number, b::Number) = +(promote(a, b)...)
-(a::Number, b::Number) = -(promote(a, b)...)
*(a::Number, b::Number) = *(promote(a, b)...)
/(a::Number, b::Number) = /(promote(a, b)...)
^(a::Number, b::Number) = ^(promote(a, b)...)
==(a::Number, b::Number) = ==(promote(a, b)...)
<(a::Real, b::Real) = <(promote(a, b)...)
<=(a::Real, b::Real) = <=(promote(a, b)...)
min(a::Real, b::Real) = min(promote(a, b)...)
max(a::Real, b::Real) = max(promote(a, b)...)
abs(x::Real) = (negative = x < 0; opposite = -x; negative ? opposite : x)

+(::T, ::T) where {T<:Number} = __lacks("+", T)
-(::T, ::T) where {T<:Number} = __lacks("-", T)
*(::T, ::T) where {T<:Number} = __lacks("*", T)
/(::T, ::T) where {T<:Number} = __lacks("/", T)
^(::T, ::T) where {T<:Number} = __lacks("^", T)
==(a::T, b::T) where {T<:Number} = a === b
<(::T, ::T) where {T<:Real} = __lacks("<", T)
<=(a::T, b::T) where {T<:Real} = (a == b) | (a < b)
min(a::T, b::T) where {T<:Real} = b < a ? b : a
max(a::T, b::T) where {T<:Real} = b < a ? a : b
