# ---- Numbers of twice the precision, as the sum of two floats. Each rounds as Julia's does.

struct __TwicePrecision{T}
    hi::T
    lo::T
end
const __Wide = __TwicePrecision{Float64}

__wide(x::__Float) = __Wide(x, 0)
__wide(n::Int64) = __Wide(n, n - __cast(Int128, Float64(n)))
__narrow(x) = x
__narrow(x::__Wide) = x.hi + x.lo

# a + b and what its rounding lost. The first form needs `a` to be the larger.
__ordered_sum(a, b) = __Wide(a + b, a - (a + b) + b)
__exact_sum(a, b) = abs(a) < abs(b) ? __ordered_sum(b, a) : __ordered_sum(a, b)
__product_error(a, b) = ccall(:fma, Float64, (Float64, Float64, Float64), a, Float64(b), -(a * b))
__is_ordinary(x) = 0 < abs(x) < Inf

# With `count` zeroes at the end of `hi`, its product with a number of that many bits is exact.
function __shortened(x::__Wide, count)
    hi = __reinterpret(Float64, __reinterpret(UInt64, x.hi) >> count << count)
    __Wide(hi, x.hi - hi + x.lo)
end
__bit_count(n) = n == 0 ? 0 : 1 + __bit_count(n >>> 1)

-(x::__Wide) = __Wide(-x.hi, -x.lo)
function +(x::__Wide, y::__Wide)
    big, small = abs(x.hi) > abs(y.hi) ? (x, y) : (y, x)
    first = __ordered_sum(big.hi, small.hi)
    __ordered_sum(first.hi, first.lo + small.lo + big.lo)
end
function *(x::__Wide, k::Union{Int64,__Float})
    k == 0 && return __Wide(x.hi * k, x.lo * k)
    if k isa Int64
        short = __shortened(x, __bit_count(abs(k) - 1))
        return __ordered_sum(short.hi * k, short.lo * k)
    end
    hi = x.hi * k
    __is_ordinary(hi) ? __ordered_sum(hi, x.hi * 0.0 + x.lo * k + __product_error(x.hi, k)) : __Wide(hi, hi)
end
function /(x::__Wide, k::Union{Int64,__Float})
    hi = x.hi / k
    __is_ordinary(hi) || return __Wide(hi, hi)
    __ordered_sum(hi, (x.hi - hi * k - __product_error(hi, Float64(k)) + x.lo - hi * 0.0) / k)
end

# ---- Ranges of floats, and the results of arithmetic on ranges

# The element at `offset` is `ref`. The first three fields are those that are printed.
struct StepRangeLen{T,R,S,L<:Integer} <: AbstractRange{T}
    __first::T
    __step::T
    __last::T
    ref::R
    step::S
    len::L
    offset::L
    StepRangeLen(first::Int64, step::Int64, count::Int64) = count < 0 ?
        __raise("ArgumentError: length cannot be negative") : __counted(Int64, first, step, count, 1)
end
const __WideRange = StepRangeLen{Float64,__Wide,__Wide,Int64}
const __Integers = Union{__IntRange,StepRangeLen{<:__Narrow}}
const __Factor = Union{__Narrow,__Float}

@noinline __counted(::Type{T}, ref::R, step::S, count, offset) where {T,R,S} = __new(
    StepRangeLen{T,R,S,Int64}, __end(T, __shifted(ref, step, 1 - offset)), T(__narrow(step)),
    __end(T, __shifted(ref, step, count - offset)), ref, step, count, offset)
__end(T, x) = T(__narrow(x))
__end(::Type{T}, x::Int64) where {T<:__Narrow} =
    typemin(T) <= x <= typemax(T) ? T(x) : __raise("unsupported: a range that overflows ", T)
__shifted(ref, step, by) = ref + by * step
function __shifted(ref::__Wide, step::__Wide, by)
    coarse = __exact_sum(ref.hi, by * step.hi)
    __Wide(coarse.hi, coarse.lo + (by * step.lo + ref.lo))
end

# The step's high part gets room to be multiplied by any distance from `offset`.
function __wide_range(ref, step, count, offset)
    room = count < 2 ? 0 : min(27, __bit_count(max(offset - 1, count - offset) - 1) + 1)
    __counted(Float64, ref, __shortened(step, room), count, offset)
end

# Julia takes 0.1 to mean 1/10 where a fraction of small numbers gives exactly that float.
# This finds it by continued fractions. The result is (0, 0) if there is none.
function __fraction(x::T) where {T}
    limit = T === Float64 ? 1 << 24 : 1 << 11
    now, before, rest = (1, 0), (0, 1), x
    while abs(rest) <= limit
        whole = Int64(__trunc(rest))
        now, before = (whole * now[1] + before[1], whole * now[2] + before[2]), now
        if max(abs(now[1]), abs(now[2])) > limit
            now = before
            break
        end
        T(now[1]) / T(now[2]) == x && break
        rest = inv(rest - whole)
    end
    now[2] != 0 && T(now[1] / now[2]) == x ? now : (0, 0)
end

# One for both, or 0.
function __denominator(start::T, step::T) where {T}
    a, b = __fraction(start)[2], __fraction(step)[2]
    (a == 0 || b == 0) && return 0
    divisor, rest = a, b
    while rest != 0
        divisor, rest = rest, rem(divisor, rest)
    end
    common = a * div(b, abs(divisor))
    max(abs(start * common), abs(step * common)) <= (T === Float64 ? 1 << 53 : 1 << 24) ? common : 0
end

# In fractions of `denominator`, unless that is 0. It counts from the element nearest to zero.
@noinline function __float_range(start::T, step::T, count, denominator) where {T}
    if denominator == 0
        T === Float64 || return __counted(T, Float64(start), Float64(step), count, 1)
        return __counted(T, __wide(start), __shortened(__wide(step), 0), count, 1)
    end
    first, stride = round(Int64, start * denominator), round(Int64, step * denominator)
    offset = count < 2 || stride == 0 ? 1 : min(max(round(Int64, 1 - first / stride), 1), count)
    ref = first + (offset - 1) * stride
    T === Float64 || return __counted(T, ref / denominator, stride / denominator, count, offset)
    wide_ref, wide_step = __wide(ref) / denominator, __wide(stride) / denominator
    __wide_range(wide_ref, wide_step, count, offset)
end

__is_between(a, x, b) = a <= x <= b || b <= x <= a
@noinline function __floats_between(start::T, step::T, stop::T) where {T}
    step == 0 && __raise("ArgumentError: range step cannot be zero")
    denominator, (above, below) = __denominator(start, step), __fraction(stop)
    if denominator != 0 && below != 0
        first, stride = round(Int64, start * denominator), round(Int64, step * denominator)
        count = max(0, div(denominator * above + (stride - first) * below, stride * below))
        __is_between(start, start + (count - 1) * step, stop + step / 2) &&
            !__is_between(start, start + count * step, stop) &&
            return __float_range(start, step, count, denominator)
    end
    steps = (stop - start) / step
    count = steps < 0 ? 0 : round(Int64, steps) + 1
    last = start + (count - 1) * step
    overshoots = steps > 0 && (start < stop < last || last < stop < start)
    __float_range(start, step, count - overshoots, 0)
end
__range(a::T, b::T) where {T<:__Float} = __floats_between(a, one(T), b)
__range(a::__Real, step::__Real, b::__Real) =
    __floats_between(promote(__checked(a, b), step, __checked(b, a))...)
__range(::__Integer, ::Bool, ::__Integer) = __raise("unsupported: a range in steps of Bool")

length(r::StepRangeLen) = r.len
__step(r::StepRangeLen{T}) where {T} = T <: Integer ? r.step : r.__step
__first_position(::StepRangeLen) = 1
__has_none(r::StepRangeLen, i) = r.len == 0
__item(r::StepRangeLen{T}, i) where {T} = T(__narrow(__shifted(r.ref, r.step, i - r.offset)))
__next_position(::StepRangeLen, i) = i + 1
__was_last(r::StepRangeLen, i, next) = i == r.len
iterate(r::StepRangeLen) = iterate(r, 0)
iterate(r::StepRangeLen, i::Int64) = i < r.len ? (__item(r, i + 1), i + 1) : nothing
getindex(r::StepRangeLen, i::Real) = 0 < __index(i) <= r.len ? __item(r, __index(i)) : __beyond(r, i)

@noinline function getindex(r::StepRangeLen{T,R}, s::__IntRange) where {T,R}
    __are_within(s, r.len) || __beyond(r, s)
    count, stride = length(s), __step(s)
    nearest = round(Int64, (r.offset - s.start) / stride + 1)
    nearest = nearest > count ? count : max(nearest, 1)
    by, offset = s.start + (nearest - 1) * stride - r.offset, max(nearest, 1)
    if R !== __Wide
        by = s.start + (offset - 1) * stride - r.offset
        return __counted(T, r.ref + r.step * by, r.step * stride, count, offset)
    end
    ref = by == 0 ? r.ref : r.ref + r.step * by
    stride == 1 || count < 2 ? __counted(T, ref, r.step, count, offset) :
        __wide_range(ref, r.step * stride, count, offset)
end

==(a::R, b::R) where {R<:StepRangeLen} =
    a.len == b.len && (a.len == 0 || a.__first == b.__first && a.__last == b.__last)

# step * (1 + 2 + ... + n)
__triangle(step, n) = n & 1 == 0 ? step * (n + 1) * (n >> 1) : step * n * ((n + 1) >> 1)
function sum(r::StepRangeLen{T}) where {T}
    steps = __triangle(Int128(1), r.len - r.offset) - __triangle(Int128(1), r.offset - 1)
    T(r.step * steps + r.ref * r.len)
end
function sum(r::__WideRange)
    after, before, refs = __triangle(r.step, r.len - r.offset), __triangle(r.step, r.offset - 1), r.ref * r.len
    total = __exact_sum(__exact_sum(after.hi, -before.hi).hi, refs.hi)
    total.hi + (total.lo + refs.lo)
end

-(r::StepRangeLen{T}) where {T} = __counted(T, -r.ref, -r.step, r.len, r.offset)
*(k::Number, r::AbstractRange) = __scaled(*, r, k)
*(r::AbstractRange, k::Number) = __scaled(*, r, k)
/(r::AbstractRange, k::Number) = __scaled(/, r, k)
__scaled(op, r::R, k::K) where {R,K} = __raise("unsupported: ", R, " ", op, " ", K)
__scaled(op, r::StepRangeLen{T}, k::__Factor) where {T} =
    __counted(typeof(op(one(T), k)), op(r.ref, k), op(r.step, k), r.len, r.offset)
function __scaled(op, r::__WideRange, k::__Factor)
    factor = k isa Integer ? __widened(k) : k
    __wide_range(op(r.ref, factor), op(r.step, factor), r.len, r.offset)
end
function __scaled(op, r::__IntRange, k::__Factor)
    start, step = op(r.start, k), op(__step(r), k)
    start isa Integer ? __counted(typeof(start + step), start, step, length(r), 1) :
        __float_range(start, step, length(r), __denominator(start, step))
end

+(a::AbstractRange, b::AbstractRange) = __have_one_size(a, b) && __added(__like(a, b), __like(b, a))
-(a::AbstractRange, b::AbstractRange) = __have_one_size(a, b) && __added(__like(a, b), -__like(b, a))

# `r` in the type that Julia computes with when it meets `other`.
__like(r, other) = r
function __like(r::__Integers, other::__Integers)
    start, step = __start(r) + zero(__start(other)), __step(r) + zero(__step(other))
    are_mixed = (r isa OrdinalRange) != (other isa OrdinalRange)
    step += are_mixed ? zero(eltype(r isa OrdinalRange ? r : other)) : zero(step)
    __counted(typeof(start + step), start, step, length(r), 1)
end
__like(r::__Integers, ::StepRangeLen{T,R}) where {T<:__Float,R} = R === __Wide ?
    __counted(T, __converted(__start(r)), __converted(__step(r)), length(r), 1) :
    __counted(T, R(__start(r)), R(__step(r)), length(r), 1)
__converted(n) = __Wide(n, n - Int64(Float64(n)))
__start(r) = __item(r, __first_position(r))

__added(a::A, b::B) where {A,B} = A === B && A <: StepRangeLen ?
    __counted(eltype(A), a.__first + b.__first, __step(a) + __step(b), a.len, 1) :
    __raise("unsupported: ", A, " + ", B)
function __added(a::__WideRange, b::__WideRange)
    offset = round(Int64, (a.offset + b.offset) / 2)
    ref = a.offset == b.offset ? a.ref + b.ref : __wide_item(a, offset) + __wide_item(b, offset)
    __wide_range(ref, a.step + b.step, a.len, offset)
end
function __wide_item(r, i)
    x = __shifted(r.ref, r.step, i - r.offset)
    __exact_sum(x.hi, x.lo)
end
