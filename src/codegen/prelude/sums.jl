# ---- Sums

const __SmallSigned = Union{Int8,Int16,Int32}
const __SmallUnsigned = Union{UInt8,UInt16,UInt32}

__summand(x) = x
__summand(x::Union{Bool,__SmallSigned}) = Int64(x)
__summand(x::__SmallUnsigned) = UInt64(x)
__add_up(a, b) = a + b
__add_up(a::__SmallSigned, b::__SmallSigned) = Int64(a) + b
__add_up(a::__SmallUnsigned, b::__SmallUnsigned) = UInt64(a) + b

function __empty_sum(f, source)
    (f === identity || f === abs) && eltype(source) !== Union{} ||
        __raise("ArgumentError: reducing over an empty collection is not allowed")
    __summand(f(zero(eltype(source))))
end

# ---- Floats, whose rounding depends on how Julia's LLVM compiles `f`. See emit/sums.c.

__term(A, f, x) = __term(__static_type(f(x)), A, f, x)
__term(T, A, f, x) = (f(x), true, Int64(__dispatches(f(x))))
@noinline __term(::Type{<:__Float}, A, f, x) = __factors(f(x), A)

__plus(total, (p, q, _)) = __add_up(total, p)
__plus(total::T, (p, q, _)::Tuple{T,T,Int64}) where {T<:__Float} = __multiply_add(p, q, total)

__unsure() = __raise("unsupported: this sum(f, a) of 16 floats or more; write sum(map(f, a))")

# The running sums are four vectors. Those are added up, and the result is folded in halves.
function __folded(sums)
    n = length(sums) >> 2
    for k in 1:n
        sums[k] = sums[k] + sums[n+k] + sums[2n+k] + sums[3n+k]
    end
    while (n >>= 1) > 0
        for k in 1:n
            sums[k] += sums[n+k]
        end
    end
    sums[1]
end

# Terms on a grid coarser than the last digit of any partial sum give the same sum in any order.
# Terms of two signs could cancel, and so show what a fused product would have kept.
@noinline function __sum_if_exact(::Type{T}, f, a, first, last, known) where {T}
    terms, total = T[], -zero(T)
    for i in first:last
        term = i - first < length(known) ? known[i-first+1] : f(a[i])
        total += push!(terms, term isa T ? term : NaN)[end]
    end
    most = __sum_in_order(abs, terms)
    for term in terms
        abs(total) == most && abs(term) + 2most - 2most == abs(term) || __unsure()
    end
    total
end

@noinline function __sum_floats(f, a::A, first, last, x, y, total::T) where {A,T}
    third = __term(A, f, a[first+2])
    n, done = third[3], first + 1
    n == 0 && return __sum_if_exact(T, f, a, first, last, (x, y, third[1]))
    if T === Float64 && 1 < n <= last - done
        sums = fill(-0.0, n)
        sums[1] = total
        while last - done >= n
            for k in 1:n
                done += 1
                sums[k] = __plus(sums[k], done == first + 2 ? third : __term(A, f, a[done]))
            end
        end
        total = __folded(sums)
    end
    for i in done+1:last
        term = i == first + 2 ? third : __term(A, f, a[i])
        total = term[3] == n ? __plus(total, term) : __unsure()
    end
    total
end

# ---- Collections. Julia halves a long array, and compiles a loop for 16 elements or more.

@noinline function __sum_between(f, a, first, last)
    if last - first >= 1024
        middle = (first + last) >> 1
        return __add_up(__sum_between(f, a, first, middle), __sum_between(f, a, middle + 1, last))
    end
    x, y = f(a[first]), f(a[first+1])
    total = __add_up(x, y)
    total isa AbstractFloat && length(a) >= 16 && !(f === identity && a isa Array) &&
        return __sum_floats(f, a, first, last, x, y, total)
    for i in first+2:last
        total = __add_up(total, f(a[i]))
    end
    total
end

sum(f, a::AbstractArray) = length(a) > 1 ? __sum_between(f, a, 1, Int64(length(a))) :
    length(a) == 1 ? __summand(f(a[1])) : __empty_sum(f, a)
@noinline sum(f, source) = __sum_in_order(f, source)
function __sum_in_order(f, source)
    total = __unset
    for x in source
        total = total === __unset ? __summand(f(x)) : __add_up(total, f(x))
    end
    total === __unset ? __empty_sum(f, source) : total
end
function sum(f, t::T) where {T<:Tuple{Any,Vararg{Any}}}
    __tuple_length(T) > __LONG && return __sum_in_order(f, __items(t))
    __fold(__add_up, __summand(f(t[1])), map(f, __tail(t...)))
end
sum(::typeof(identity), a::Union{Array{Float64},Array{Float32}}) = sum(a)
sum(::typeof(abs), a::Union{Array{Float64},Array{Float32}}) = sum(map(abs, a))
sum(source) = sum(identity, source)
sum(a::Array{Float64}) = ccall(:jlt_math_sum, Float64, (Int64, Int64), __data(a), length(a))
sum(a::Array{Float32}) = ccall(:jlt_math_sumf, Float32, (Int64, Int64), __data(a), length(a))
