# ---- [a b; c] with arrays among the items. The rows have `counts` items each, or all have that many.

__height(x) = x isa AbstractArray ? size(x, 1) : 1
__breadth(x) = x isa AbstractArray ? size(x, 2) : 1
__piece(x, i, j, height) = x isa AbstractArray ? x[i+(j-1)*height] : x
__pieces_type(x) = x isa AbstractArray ? eltype(x) : typeof(x)

__ragged(T, counts, items) = length(Any[x for x in items if x isa AbstractArray]) > 0 ?
    __concatenated(T, counts, items) : __raise("ArgumentError: the rows of the matrix differ in length")
@noinline function __concatenated(given, counts, items::Vector{Any})
    T, is_vector, blocks, taken = given === nothing ? Union{} : given, counts === 1, Vector{Any}[], 0
    for x in items
        T = given === nothing ? promote_type(T, __pieces_type(x)) : T
        is_vector &= !(x isa Matrix)
    end
    while taken < length(items)
        count = counts isa Int64 ? counts : counts[length(blocks)+1]
        push!(blocks, items[taken+1:taken+count])
        taken += count
    end
    rows, columns = sum(block -> __height(block[1]), blocks), sum(__breadth, blocks[1])
    result, top = is_vector ? __array(T, rows) : __array(T, rows, columns), 0
    for block in blocks
        height, left, fits = __height(block[1]), 0, sum(__breadth, block) == columns
        for x in block
            __height(x) == height && fits ||
                __raise("DimensionMismatch: the arrays in [ ] do not fit together")
            __place(result, x, top, left, height)
            left += __breadth(x)
        end
        top += height
    end
    result
end
@noinline function __place(result, x, top, left, height)
    result isa Vector && x isa typeof(result) && return __copy_elements(result, top, x, 0, height)
    for j in 1:__breadth(x), i in 1:height
        result[top+i, left+j] = __piece(x, i, j, height)
    end
end
