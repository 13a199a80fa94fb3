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

# Julia halves an array until a block has at most 1,024 elements.
@noinline function __sum_between(f, a, first, last)
    last - first < 1024 && return __sum_block(f, a, first, last)
    middle = (first + last) >> 1
    __add_up(__sum_between(f, a, first, middle), __sum_between(f, a, middle + 1, last))
end

__sum_block(::typeof(identity), a::Union{Array{Float64},Array{Float32}}, first, last) =
    __sum_float_block(a, first, last, ccall(:jlt_cpu_vector_bytes, Int64, ()))

# Floats are added as in sum(map(f, a)), but only one block of them is held at a time. Fewer than 16
# are added in order either way.
function __sum_block(f, a, first, last)
    x, y = f(a[first]), f(a[first+1])
    if x isa __Float && last - first >= 15 && !(f === identity && a isa Array)
        terms = __append(__append(nothing, x, last - first + 1), y, 0)
        for i in first+2:last
            terms = __append(terms, f(a[i]), 0)
        end
        return __sum_block(identity, terms, 1, length(terms))
    end
    total = __add_up(x, y)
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
sum(source) = sum(identity, source)
