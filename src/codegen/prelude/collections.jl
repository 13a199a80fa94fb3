# ---- What `for` is lowered to. Other types go through `iterate`.

const __Counted = Union{Array,Tuple,Number}

__first_position(c) = iterate(c)
__has_none(c, state) = state === nothing
__item(c, state) = state[1]
__next_position(c, state) = iterate(c, state[2])
__was_last(c, state, next) = next === nothing

__first_position(::__Counted) = 1
__has_none(c::__Counted, i) = length(c) == 0
__item(v::Array, i) = __load(v, i - 1)
__item(t::Tuple, i) = __get_field(t, i)
__item(x::Number, i) = x
__next_position(::__Counted, i) = i + 1
__was_last(c::__Counted, i, next) = i >= length(c)

iterate(c::Union{Array,Tuple}) = iterate(c, 1)
iterate(c::Union{Array,Tuple}, i::Int64) = 0 < i <= length(c) ? (__item(c, i), i + 1) : nothing
iterate(::Nothing) = __absent

# ---- Destructuring and splats

__nth(c, ::Type{i}) where {i} = getindex(c, i)
__nth(t::Tuple, ::Type{i}) where {i} = __get_field(t, i)

__indexable(c::Union{AbstractArray,Tuple}, n) = c
@noinline function __indexable(c, n)
    items = []
    for x in c
        length(push!(items, x)) == n && break
    end
    items
end

# For `a, rest..., z = c`: a tuple of the first i items, the rest, and the last j.
__slurp(c, i, j) = __raise("unsupported: dots in the target of a ", typeof(c))
__slurp(r::AbstractRange, i, j) = __slurp(Vector(r), i, j)
function __slurp(c::Union{Array,Tuple}, ::Type{i}, ::Type{j}) where {i,j}
    length(c) < i && c[i]
    length(c) < i + j && __raise(c isa Tuple ? "unsupported" : "ArgumentError", ": too few items to destructure")
    (__some(c, Val(1), Val(i))..., __middle(c, Val(i), Val(j)), __last(c, Val(j))...)
end
__some(c, ::Val{i}, ::Val{j}) where {i,j} = i > j ? () : (c[i], __some(c, Val(i + 1), Val(j))...)
__last(a::Array, ::Val{j}) where {j} = j == 0 ? () : (a[end-j+1], __last(a, Val(j - 1))...)
__last(t::T, ::Val{j}) where {T<:Tuple,j} = __some(t, Val(__tuple_length(T) - j + 1), Val(__tuple_length(T)))
__middle(a::Array, ::Val{i}, ::Val{j}) where {i,j} = a[i+1:end-j]
__middle(t::T, ::Val{i}, ::Val{j}) where {T<:Tuple,i,j} = __tuple_length(T) > __LONG ? t[i+1:end-j] :
    __some(t, Val(i + 1), Val(__tuple_length(T) - j))

__spread(c::Union{Array,Tuple}) = c
__spread(c) = __indexable(c isa AbstractRange ? Any[x for x in c] : c, -1)

# ---- Sizes

length(v::Array) = __length(v)
length(t::Tuple) = __tuple_length(typeof(t))
length(::Number) = 1
length(::Nothing) = __absent

size(v::AbstractVector) = (length(v),)
size(::Number) = ()
size(m::Matrix) = (__rows(m), __columns(m))
size(a::AbstractArray{T,N}, d::__Bits) where {T,N} =
    d > N ? 1 : d > 0 ? size(a)[d] : __raise("unsupported: the size in dimension ", d)

firstindex(::Union{AbstractArray,Tuple}) = 1
firstindex(::AbstractArray, d::Int64) = 1
lastindex(c::Union{AbstractArray,Tuple}) = length(c)
lastindex(a::AbstractArray, d::Int64) = size(a, d)

eltype(x) = eltype(typeof(x))
eltype(::Type) = Any
eltype(::Type{<:AbstractArray{T}}) where {T} = T
eltype(::Type{T}) where {T<:Number} = T
eltype(::Type{T}) where {T<:Tuple} = __tuple_element_type(T)
eltype(::Type{String}) = __raise("unsupported: Char")

# ---- Making arrays

struct UndefInitializer end
const undef = __new(UndefInitializer)

__array(::Type{T}, n) where {T} = __new_array(Vector{T}, Int64(n), 1)
__array(::Type{T}, rows, columns) where {T} = __new_array(Matrix{T}, Int64(rows), Int64(columns))

Vector{T}() where {T} = __array(T, 0)
Vector{T}(::UndefInitializer, n::__Integer) where {T} = __array(T, n)
Matrix{T}(::UndefInitializer, m::__Integer, n::__Integer) where {T} = __array(T, m, n)
Matrix{T}(::UndefInitializer, dims::Tuple{__Integer,__Integer}) where {T} = __array(T, dims...)
Vector{T}(::UndefInitializer, dims::Tuple{__Integer}) where {T} = __array(T, dims...)
Array{T}(::UndefInitializer, n::__Integer) where {T} = __array(T, n)
Array{T}(::UndefInitializer, m::__Integer, n::__Integer) where {T} = __array(T, m, n)
Vector{T}(::Nothing, n::__Integer) where {T} = __filled(__array(T, n), __as(T, nothing))
Tuple(c::Union{AbstractArray,Tuple}) = (c...,)
Vector(a::AbstractVector{T}) where {T} = Vector{T}(a)
Matrix(a::Matrix{T}) where {T} = Matrix{T}(a)
Array(a::AbstractArray{T}) where {T} = Array{T}(a)
Array{T}(a::AbstractArray{S,N}) where {T,S,N} = Array{T,N}(a)
Array{T,N}(a::AbstractArray{S,N}) where {T,N,S} = T[x for x in a]
getindex(::Type{T}, items...) where {T} = __vector(T, items...)

convert(::Type{Array{T,N}}, a::AbstractArray{S,N}) where {T,N,S} =
    a isa Array{T,N} ? a : Array{T,N}(a)
convert(::Type{AbstractArray{T,N}}, a::Array{S,N}) where {T,N,S} = convert(Array{T,N}, a)
function promote_rule(::Type{Array{T,N}}, ::Type{Array{S,N}}) where {T,S,N}
    R = promote_type(T, S)
    R === T ? Array{T,N} : R === S ? Array{S,N} : __type_join(Array{T,N}, Array{S,N})
end

__filled(a, x) = (for i in 1:length(a); __store(a, i - 1, x); end; a)
@noinline fill(x::T, n::__Integer) where {T} = __filled(__array(T, n), x)
@noinline fill(x::T, m::__Integer, n::__Integer) where {T} = __filled(__array(T, m, n), x)
fill(x, dims::Tuple{Any,Vararg{Any}}) = fill(x, dims...)
fill(x, dims...) = __no_such_array("fill", dims)
@noinline zeros(::Type{T}, dims::__Integer...) where {T} =
    0 < length(dims) < 3 ? __filled(__array(T, dims...), __as(T, zero(T))) : __no_such_array("zeros", dims)
zeros(T::Type, dims::Tuple) = zeros(T, dims...)
zeros(dims::Union{__Integer,Tuple}...) = zeros(Float64, dims...)
zeros(::__Float) = __absent
zero(a::Array{T}) where {T<:Number} = zeros(typeof(zero(T)), size(a))
zero(a::Array) = map(zero, a)
__no_such_array(name, dims::Tuple{__Float}) =
    __raise("MethodError: no method matching ", name, " with a size of type ", typeof(dims[1]))
__no_such_array(name, dims) = __raise("unsupported: ", name, " with the dimensions ", dims)

function push!(v::Vector{T}, x) where {T}
    item = __as(T, x)
    n = __length(v)
    n == __capacity(v) && __grow(v)
    __store(v, n, item)
    __set_length(v, n + 1)
    v
end
push!(c, x, y, rest...) = __fold(push!, push!(push!(c, x), y), rest)
push!(::Union{__Real,__Inert,Tuple,Matrix}, x) = __absent

# ---- Indexes

__index(i::Int64) = i
__index(i::__Bits) = Int64(i)
__index(i::T) where {T} = __raise("ArgumentError: invalid index: ", i, " of type ", T)

__offset(a, i) = __below(i - 1, __length(a)) ? i - 1 : __out_of_bounds(a, i)
__offset(a, i, j) = __below(i - 1, __rows(a)) & __below(j - 1, __columns(a)) ?
    i - 1 + (j - 1) * __rows(a) : __out_of_bounds(a, i, j)
__offset(v::Vector, i, j) = __below(i - 1, __length(v)) & (j == 1) ? i - 1 : __out_of_bounds(v, i, j)
__offset(a, i, j, k, ks...) = k == 1 ? __offset(a, i, j, ks...) : __out_of_bounds(a, i, j, k, ks...)

getindex(a::Array, i::Real) = __load(a, __offset(a, __index(i)))
getindex(a::Array, i::Real, j::Real) = __load(a, __offset(a, __index(i), __index(j)))
getindex(a::Array, i::Real, j::Real, ks::Real...) = __load(a, __offset(a, map(__index, (i, j, ks...))...))
getindex(a::Array) = length(a) == 1 ? a[1] : __out_of_bounds(a)
getindex(a::AbstractArray, i) =
    i isa AbstractArray ? __raise("unsupported: indexing by a ", typeof(i)) : __index(i)
getindex(::Nothing, i...) = __absent
getindex(x::Number, i::__Bits) =
    i == 1 ? x : __raise("BoundsError: attempt to access ", typeof(x), " at index [", i, "]")

function setindex!(a::Array{T}, x, i::Real) where {T}
    item = __as(T, x)
    __store(a, __offset(a, __index(i)), item)
    a
end
function setindex!(a::Array{T}, x, i::Real, j::Real) where {T}
    item = __as(T, x)
    __store(a, __offset(a, __index(i), __index(j)), item)
    a
end
setindex!(a::Array, x, i::Real, j::Real, ks::Real...) =
    setindex!(a, x, __offset(a, map(__index, (i, j, ks...))...) + 1)
setindex!(a::Array, x) = length(a) == 1 ? setindex!(a, x, 1) : __out_of_bounds(a)
setindex!(::Union{Tuple,__Inert,__Real}, x, i) = __absent

__index_by(c, is) = getindex(c, is...)
__index_by(c, x, is) = setindex!(c, x, is...)

# ---- Slices

const __Slice = Union{__Colon,AbstractVector{<:__Bits}}

__positions(::__Colon, n) = 1:n
__positions(i, n) = i
function __are_within(is, n)
    is isa OrdinalRange && return length(is) == 0 || 0 < is.start <= n && 0 < is.stop <= n
    for i in is
        0 < __index(i) <= n || return false
    end
    true
end

# Where the chosen elements lie, column by column.
function __chosen(a, i)
    is = __positions(i, length(a))
    __are_within(is, length(a)) ? is : __out_of_bounds(a, is)
end
function __chosen(a, i, j)
    rows, columns = size(a, 1), size(a, 2)
    is, js = __positions(i, rows), __positions(j, columns)
    __are_within(is, rows) && __are_within(js, columns) || __out_of_bounds(a, is, js)
    places = Int64[]
    for column in js, row in is
        push!(places, __index(row) + (__index(column) - 1) * rows)
    end
    places
end
__extent(a, i, d) = length(__positions(i, size(a, d)))

@noinline getindex(a::Array, i::__Slice) = __picked(a, __chosen(a, i))
__picked(a::Array{T}, is) where {T} = T[a[k] for k in is]
__picked(a::Array{T}, is::UnitRange{Int64}) where {T} =
    __copy_elements(__array(T, length(is)), 0, a, is.start - 1, length(is))
getindex(r::AbstractRange{T}, is::Vector{<:__Bits}) where {T} = T[r[k] for k in is]
getindex(a::Array, i::Real, j::__Slice) = a[__chosen(a, i, j)]
getindex(a::Array, i::__Slice, j::Real) = a[__chosen(a, i, j)]
getindex(a::Array, i::__Slice, j::__Slice) =
    __reshaped(a[__chosen(a, i, j)], __extent(a, i, 1), __extent(a, j, 2))

@noinline function __assign(a, items, places, fits)
    items isa AbstractArray || __raise("ArgumentError: a slice takes an array, not a ", typeof(items))
    fits && length(items) == length(places) || __raise(
        "DimensionMismatch: tried to assign ", length(items), " elements to ", length(places), " destinations")
    from, to = items === a ? items[:] : items, places === a ? places[:] : places
    for k in 1:length(to)
        a[to[k]] = from[k]
    end
    a
end
setindex!(a::Array, items, i::__Slice) = __assign(a, items, __chosen(a, i), true)
function setindex!(a::Array, items, i::Union{Real,__Slice}, j::Union{Real,__Slice})
    rows = __extent(a, i, 1)
    fits = !(items isa Matrix) || rows == 1 || __rows(items) == 1 || __rows(items) == rows
    __assign(a, items, __chosen(a, i, j), fits)
end

# ---- Tuples

getindex(t::Tuple, i::__Bits) = __get_field(t, Int64(i))
getindex(t::Tuple, ::__Colon) = t
getindex(t::Tuple, is::AbstractVector{<:__Bits}) = (Any[t[i] for i in is]...,)
getindex(::Tuple, ::__Float) = __absent

# Unrolled code grows with the square of the length, so long tuples go through vectors.
const __LONG = 32
__tail(_, rest...) = rest
map(f, ::Tuple{}) = ()
map(f, t::T) where {T<:Tuple} = __tuple_length(T) > __LONG ? (Any[f(x) for x in __items(t)]...,) :
    (f(t[1]), map(f, __tail(t...))...)
function map(f, s::S, t::T) where {S<:Tuple,T<:Tuple}
    (S === Tuple{} || T === Tuple{}) && return ()
    if __tuple_length(S) > __LONG || __tuple_length(T) > __LONG
        a, b = __items(s), __items(t)
        return (Any[f(a[i], b[i]) for i in 1:min(length(a), length(b))]...,)
    end
    (f(s[1], t[1]), map(f, __tail(s...), __tail(t...))...)
end
@noinline __items(@nospecialize(t::Tuple)) = __apply_any(__vector, (Any,), t)

function ==(s::S, t::T) where {S<:Tuple,T<:Tuple}
    __tuple_length(S) == __tuple_length(T) || return false
    __tuple_length(S) > __LONG && return __items(s) == __items(t)
    S === Tuple{} || s[1] == t[1] && __tail(s...) == __tail(t...)
end
<(s::Tuple, t::Tuple) = __precedes(<, s, t)
isless(s::Tuple, t::Tuple) = __precedes(isless, s, t)
function __precedes(less, s::S, t::T) where {S<:Tuple,T<:Tuple}
    (S === Tuple{} || T === Tuple{}) && return T !== Tuple{}
    (__tuple_length(S) > __LONG || __tuple_length(T) > __LONG) &&
        return __precedes(less, __items(s), __items(t))
    __are_tied(less, s[1], t[1]) ? __precedes(less, __tail(s...), __tail(t...)) : less(s[1], t[1])
end
__are_tied(less, a, b) = less === isless ? __is_equal(a, b) : a == b

# Julia's isequal
__is_equal(a, b) = a == b
__is_equal(a::__Real, b::__Real) = !isless(a, b) && !isless(b, a)
__is_equal(a::AbstractArray, b::AbstractArray) = size(a) == size(b) && __first_apart(isless, a, b) == 0
__is_equal(s::Tuple, t::Tuple) = __is_equal(__items(s), __items(t))
function __first_apart(less, a, b)
    for i in 1:min(length(a), length(b))
        __are_tied(less, a[i], b[i]) || return i
    end
    0
end
function __precedes(less, a::AbstractVector, b::AbstractVector)
    i = __first_apart(less, a, b)
    i == 0 ? length(a) < length(b) : less(a[i], b[i])
end
isless(a::AbstractVector, b::AbstractVector) = __precedes(isless, a, b)

__converted(::Type{T}, ::Val{i}, t::S) where {T,i,S} = S === Tuple{} ? () :
    (__as(__tuple_parameter(T, i), t[1]), __converted(T, Val(i + 1), __tail(t...))...)
__converted(T, v::Vector) = (Any[convert(__tuple_parameter(T, i), v[i]) for i in 1:length(v)]...,)
function convert(::Type{T}, t::S) where {T<:Tuple,S<:Tuple}
    t isa T && return t
    result = __tuple_length(S) > __LONG ? __converted(T, __items(t)) : __converted(T, Val(1), t)
    result isa T ? result : __no_conversion(T, t)
end

# ---- Comprehensions and map

function __room(::Type{T}, n) where {T}
    v = __array(T, n)
    __set_length(v, 0)
    v
end
function __reshaped(v::Vector{T}, rows, columns) where {T}
    m = __array(T, rows, columns)
    for i in 1:length(v)
        __store(m, i - 1, __load(v, i - 1))
    end
    m
end

# The element type is the first element's, widened as others come.
__append(::Nothing, x::T, n) where {T} = push!(__room(T, n), x)
__append(v::Vector{T}, x::T, n) where {T} = push!(v, x)
@noinline __append(v::Vector{T}, x::S, n) where {T,S} = push!(Vector{__type_join(T, S)}(v), x)

__none(::Type{T}) where {T} = __array(T, 0)
__none(::Nothing) = __raise("unsupported: an empty result whose element type is not inferred; write T[...]")

# What `[f(x) for y in a for x in source if keep(x)]` has in place of an element, for each y.
struct __Each{F,S,K}
    f::F
    source::S
    keep::K
end
__each(T, f, source, keep) = __Each(f, source, keep)

# `T` is the type before the brackets, or nothing. So is `result` until it has an element.
__add_element(T, result, x, n) = T === nothing ? __append(result, x, n) : push!(result, x)
function __add_element(T, result, each::__Each, n)
    for x in each.source
        if each.keep === nothing || each.keep(x)
            result = __add_element(T, result, each.f(x), n)
        end
    end
    result
end
__an_element(x) = x
__an_element(each::__Each) = __an_element(each.f(__item(each.source, __first_position(each.source))))

__collect(::Type{T}, f, source, keep, n) where {T} = __add_element(T, __room(T, n), __Each(f, source, keep), n)
function __collect(::Nothing, f, source, keep, n)
    each = __Each(f, source, keep)
    result = __add_element(nothing, nothing, each, n)
    result === nothing || return result
    f === identity && source isa AbstractArray && return __none(__without_union(eltype(source)))
    __none(__static_type(__an_element(each)))
end
__without_union(::Type{T}) where {T} = __is_union(T) && !(Nothing <: T && !__is_union(__without_nothing(T))) ? nothing : T

function __mapped(T, f, source)
    result = __collect(T, f, source, nothing, length(source))
    source isa Matrix ? __reshaped(result, __rows(source), __columns(source)) : result
end
__mapped(T, f, ::Number) = __raise("unsupported: a comprehension over a number")
@noinline __comprehension(T, f, source, keep) =
    keep === nothing ? __mapped(T, f, source) : __collect(T, f, source, keep, 0)

@noinline map(f, source) = __mapped(nothing, f, source)
map(f, x::Number) = f(x)
map(T::Type{<:Real}, ::AbstractRange) = __raise("unsupported: map(", T, ", range), which is a range")
map(f, a::Matrix, b::Matrix) = __pairwise(f, a, b)
map(f, a::Number, b::Number, rest::Number...) = f(a, b, rest...)
map(f, a::Tuple, b::Tuple, c::Tuple, rest::Tuple...) = __zipped(f, (a, b, c, rest...))
__zipped(f, all::Tuple{Vararg{Tuple{Any,Vararg{Any}}}}) =
    (f(map(t -> t[1], all)...), __zipped(f, map(t -> __tail(t...), all))...)
__zipped(f, all) = ()
function map(f, a, b, rest...)
    all = (a, b, rest...)
    n = min(map(length, all)...)
    all isa Tuple{Vararg{Matrix}} && __have_one_size(all...) &&
        return __reshaped([f(map(c -> c[i], all)...) for i in 1:n], size(a)...)
    all isa Tuple{Vararg{Union{AbstractVector,Tuple}}} || __raise("unsupported: map over ", typeof(all))
    [f(map(c -> c[i], all)...) for i in 1:n]
end
