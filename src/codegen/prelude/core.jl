# The subset's Base. Names that start with __ are hidden from programs: they are intrinsics (emit/),
# builtins (runtime/) or helpers defined here.
#
# A method is expanded into its callers unless it is @noinline. A call that no method here accepts
# is refused as unsupported; one that reaches `= __absent` is a MethodError, as it is in Julia.
# A method that a program's own types can reach has the signature of Julia's, so that a program's
# methods rank against it in the same way. A variable whose bound is a union stands for one member.

const Int = Int64
const UInt = UInt64
const Vector = Array{T,1} where {T}
const Matrix = Array{T,2} where {T}
const AbstractVector = AbstractArray{T,1} where {T}
const AbstractMatrix = AbstractArray{T,2} where {T}

const __Signed = Union{Int64,Int8,Int16,Int32,Int128}
const __Unsigned = Union{UInt64,UInt8,UInt16,UInt32,UInt128}
const __Bits = Union{__Signed,__Unsigned}
const __Integer = Union{Bool,__Bits}
const __Float = Union{Float64,Float32}
const __Real = Union{__Integer,__Float}
const __Inert = Union{Nothing,String}
const __Plain = Union{__Real,__Inert,Array,Tuple}

abstract type Cstring end
const Cvoid = Nothing
const Cchar = Int8
const Cuchar = UInt8
const Cshort = Int16
const Cushort = UInt16
const Cint = Int32
const Cuint = UInt32
const Clong = Int64
const Culong = UInt64
const Clonglong = Int64
const Culonglong = UInt64
const Cssize_t = Int64
const Csize_t = UInt64
const Cfloat = Float32
const Cdouble = Float64

struct Val{x} end
Val(x) = Val{x}()

Nothing() = nothing
identity(x) = x
time_ns() = ccall(:jlt_runtime_now, UInt64, ())

# ---- What lowering calls. It writes the bodies of the first two itself.

__construct(T, fields...) = nothing
__apply(f, groups...) = nothing

mutable struct __Box
    value
end
function __unset end
function __unbox(box, name)
    value = box.value
    value === __unset ? __raise("UndefVarError: `", name, "` not defined in local scope") : value
end

__as(::Type{T}, x) where {T} = convert(T, x)::T
__as(::Type{T}, x::T) where {T} = x

# ---- Errors and strings

exit() = exit(0)
exit(status::__Real) = __exit(Int32(status))
error(parts...) = __raise(parts...)
__assertion_failed(text) = __raise("AssertionError: ", text)

abstract type IO end
mutable struct __Output <: IO end
@noinline show(io::IO, @nospecialize(x)) = __show(io, x)
show(x) = __raise("unsupported: show without an `io`")

string(parts...) = __string(parts...)
string(n::Integer) = n isa __Integer ? __string(n) : __raise("unsupported: the digits of a ", typeof(n))
*(a::String, b::String) = __string(a, b)
@noinline function ^(s::String, n::__Integer)
    n < 0 && __raise("ArgumentError: can't repeat a string ", n, " times")
    n == 0 ? "" : n & 1 == 1 ? s * s^(n - 1) : (s * s)^(n >> 1)
end
length(s::String) = __string_length(s)
==(a::String, b::String) = __string_compare(a, b) == 0
isless(a::String, b::String) = __string_compare(a, b) < 0

# ---- Conversion and promotion

convert(::Type{T}, x::T) where {T} = x
convert(::Type{T}, x::T) where {T<:Number} = x
convert(::Type{T}, x::Number) where {T<:Number} = T(x)::T
function convert(::Type{T}, x) where {T}
    Nothing <: T && __is_union(T) && return convert(__without_nothing(T), x)
    T <: AbstractArray && x isa AbstractArray &&
        __raise("unsupported: converting a ", typeof(x), " to ", T)
    __no_conversion(T, x)
end
convert(::Type{Nothing}, x) = x === nothing ? x : __raise("cannot convert a value to nothing")
__no_conversion(T, x) =
    __raise("MethodError: Cannot `convert` an object of type ", typeof(x), " to an object of type ", T)

promote_rule(::Type, ::Type) = Union{}
promote_rule(::Type{Bool}, ::Type{T}) where {T<:Number} = T

promote_type(::Type{T}) where {T} = T
promote_type(a::Type, b::Type, c::Type, rest::Type...) = promote_type(a, promote_type(b, c, rest...))
promote_type(::Type{T}, ::Type{S}) where {T<:__Real,S<:__Real} = __promote_numbers(T, S)
function promote_type(::Type{T}, ::Type{S}) where {T,S}
    (T === S || T === Any || S === Union{}) && return T
    (S === Any || T === Union{}) && return S
    if Nothing <: T || Nothing <: S
        return Union{Nothing,promote_type(__without_nothing(T), __without_nothing(S))}
    end
    __settle(T, S, promote_rule(T, S), promote_rule(S, T))
end
__settle(T, S, ::Type{A}, ::Type{B}) where {A,B} =
    A === Union{} && B === Union{} ? __type_join(T, S) : promote_type(A, B)

function promote(a::A, b::B) where {A,B}
    T = promote_type(A, B)
    x, y = convert(T, a), convert(T, b)
    A !== B && x isa A && y isa B &&
        error("promotion of types ", A, " and ", B, " failed to change any arguments")
    (x, y)
end
function promote(a, b, c, rest...)
    given = (a, b, c, rest...)
    T = __promoted_type(given...)
    result = map(x -> convert(T, x), given)
    typeof(result) === typeof(given) && !(given isa Tuple{Vararg{typeof(a)}}) &&
        error("promotion of the types in ", typeof(given), " failed to change any arguments")
    result
end
promote(a) = (a,)
__promoted_type(a) = typeof(a)
__promoted_type(a, rest...) = promote_type(typeof(a), __promoted_type(rest...))

# ---- Comparison

!(a::Bool) = __xor(a, true)
!(::Union{__Bits,__Float,__Inert,Array}) = __absent
!==(a, b) = !(a === b)

==(a, b) = a === b
==(a::Type, b::Type) = a <: b && b <: a
!=(a, b) = !(a == b)
<(a, b) = isless(a, b)
<=(a, b) = (a < b) | (a == b)
>(a, b) = b < a
>=(a, b) = b <= a
const ≡ = (===)
const ≢ = (!==)
const ≠ = (!=)
const ≤ = (<=)
const ≥ = (>=)

isless(::__Real, ::Union{__Inert,Array,Tuple}) = __absent
isless(::Union{__Inert,Array,Tuple}, ::__Real) = __absent
isless(::Nothing, ::Nothing) = __absent

min(a, b) = isless(b, a) ? b : a
max(a, b) = isless(b, a) ? a : b

# ---- Operators with many arguments

function __fold(op, result, rest)
    for x in rest
        result = op(result, x)
    end
    result
end
__fold(op, result, ::Tuple{}) = result
__fold(op, result, (a,)::Tuple{Any}) = op(result, a)
__fold(op, result, (a, b)::Tuple{Any,Any}) = op(op(result, a), b)

+(a, b, c, rest...) = __fold(+, (a + b) + c, rest)
*(a, b, c, rest...) = __fold(*, (a * b) * c, rest)
min(a, b, c, rest...) = __fold(min, min(min(a, b), c), rest)
max(a, b, c, rest...) = __fold(max, max(max(a, b), c), rest)
xor(a, b, c, rest...) = __fold(xor, xor(xor(a, b), c), rest)
