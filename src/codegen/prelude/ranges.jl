# ---- Ranges of integers

abstract type AbstractRange{T} <: AbstractArray{T,1} end
abstract type OrdinalRange{T,S} <: AbstractRange{T} end
abstract type AbstractUnitRange{T} <: OrdinalRange{T,T} end

# `stop` is the last element, or one before `start` if there is none.
struct UnitRange{T<:Real} <: AbstractUnitRange{T}
    start::T
    stop::T
    UnitRange{T}(a, b) where {T} = T <: __Integer ? __range(convert(T, a), convert(T, b)) :
        __raise("unsupported: a UnitRange of ", T)
    UnitRange(a::T, b::T) where {T} = UnitRange{T}(a, b)
end
struct StepRange{T,S} <: OrdinalRange{T,S}
    start::T
    step::S
    stop::T
    StepRange(a::T, step::T, b::T) where {T<:__Bits} = __range(a, step, b)
end
const __Indexes = OrdinalRange{<:__Bits}
const __Narrow = Union{Int8,Int16,Int32,Int64} # a range of these has a length of type Int64
const __IntRange = OrdinalRange{<:__Narrow,<:__Narrow}

__range(a::T, b::T) where {T<:__Bits} = __new(UnitRange{T}, a, b < a ? a - one(T) : b)
__range(a::__Real, b::__Real) = __range(__checked(a, b), __checked(b, a))
__range(a::Bool, b::Bool) = __new(UnitRange{Bool}, a, b)
__range(a::T, b::S) where {T,S} = __raise("unsupported: a range from ", T, " to ", S)
__range(a::T, step::S, b) where {T,S} =
    __raise("unsupported: a range from ", T, " to ", typeof(b), " in steps of ", S)
__range(a::__Integer, step::__Bits, b::__Integer) =
    __stepped(__checked(__checked(a, b), step), step, __checked(__checked(b, a), step))
const __Colon = typeof(__range)

__distance(a, b) = __unsigned(a < b ? b - a : a - b)
function __stepped(a::T, step::S, b::T) where {T,S}
    step == 0 && __raise("ArgumentError: step cannot be zero")
    back = step > 0 ? -one(T) : one(T)
    spare = __cast(T, rem(__distance(a, b), __magnitude(step)))
    __new(StepRange{T,S}, a, step, a != b && (step > 0) != (b > a) ? a + back : b + back * spare)
end

__step(::UnitRange{T}) where {T} = one(T)
__step(r::StepRange) = r.step
__widened(x::T) where {T} = __width(T) < 64 ? __cast(Int64, x) : x

length(r::UnitRange) = __widened(r.stop) - __widened(r.start) + true
function length(r::StepRange{T}) where {T}
    steps = __cast(typeof(__widened(r.start)), div(__distance(r.start, r.stop), __magnitude(r.step)))
    __has_none(r, r.start) ? zero(steps) : steps + true
end

__beyond(r, i) =
    __raise("BoundsError: attempt to access ", length(r), "-element ", typeof(r), " at index [", i, "]")
getindex(r::OrdinalRange{T}, i::Real) where {T} =
    0 < __index(i) <= length(r) ? __cast(T, r.start + (i - 1) * __step(r)) : __beyond(r, i)
function getindex(r::OrdinalRange{T}, s::__Indexes) where {T<:__Bits}
    __are_within(s, length(r)) || __beyond(r, s)
    count, step = length(s), r isa UnitRange ? __step(s) : r.step * __step(s)
    start = T(r isa UnitRange ? r.start + s.start - 1 : r.start + (s.start - 1) * r.step)
    stop = T(start + (count - one(count)) * (count > 0 ? step : step < 0 ? -one(step) : one(step)))
    r isa UnitRange && s isa UnitRange ? (start:stop) : (start:step:stop)
end
getindex(r::AbstractRange, ::__Colon) = r

convert(::Type{UnitRange{T}}, r::UnitRange) where {T} = UnitRange{T}(r.start, r.stop)
convert(::Type{StepRange{T,T}}, r::OrdinalRange) where {T<:__Bits} = T(r.start):T(__step(r)):T(r.stop)
promote_rule(::Type{T}, ::Type{S}) where {T<:AbstractRange,S<:AbstractArray} =
    Union{T,S} === Union{UnitRange{Int64},StepRange{Int64,Int64}} ? StepRange{Int64,Int64} :
    __raise("unsupported: promoting ", T, " with ", S)

__first_position(r::OrdinalRange) = r.start
__has_none(r::UnitRange, i) = r.stop < i
__has_none(r::StepRange, i) = i != r.stop && (r.step > 0) != (r.stop > i)
__item(::OrdinalRange, i) = i
__next_position(r::OrdinalRange, i) = i + __step(r)
__next_position(::UnitRange{Bool}, i) = true
__was_last(r::OrdinalRange, i, next) = i == r.stop

iterate(r::OrdinalRange) = __has_none(r, r.start) ? nothing : (r.start, r.start)
iterate(r::OrdinalRange{T}, i::T) where {T} = i == r.stop ? nothing : (T(i + __step(r)), T(i + __step(r)))

function sum(r::OrdinalRange)
    n = length(r)
    pairs = n & 1 == 0 ? (n - 1) * (n >> 1) : n * ((n - 1) >> 1)
    n * r.start + __step(r) * pairs
end
-(r::__IntRange) = Int64(-r.start):-__step(r):-r.start + (-__step(r)) * (length(r) - 1)
function ==(a::OrdinalRange, b::OrdinalRange)
    a_is_empty, b_is_empty = __has_none(a, a.start), __has_none(b, b.start)
    (a_is_empty || b_is_empty) && return a_is_empty && b_is_empty
    a.start == b.start && a.stop == b.stop && (a.start == a.stop || __step(a) == __step(b))
end
mod(i::__Bits, r::UnitRange) = mod(i - r.start, length(r)) + r.start
push!(::AbstractRange, x) = __absent
map(::Type{T}, r::UnitRange) where {T<:__Real} = T(r.start):T(r.stop)
map(::Type{T}, r::StepRange) where {T<:__Real} = T(r.start):T(r.step):T(r.stop)
