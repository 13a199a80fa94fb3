# Known counts for the run-time profiler: 40,940 Node allocations, 40,940 calls
# each of grow and size_of, 1,000 native calls of cos.
mutable struct Node
    left::Union{Node,Nothing}
    right::Union{Node,Nothing}
end

grow(depth) = depth == 0 ? Node(nothing, nothing) : Node(grow(depth - 1), grow(depth - 1))

function size_of(node::Node)
    node.left === nothing && return 1
    return 1 + size_of(node.left) + size_of(node.right)
end

function settle(x, n)
    for _ in 1:n
        x = ccall(:cos, Float64, (Float64,), x)
    end
    x
end

function main()
    nodes = 0
    for _ in 1:20
        nodes += size_of(grow(10))
    end
    println(nodes)
    println(round(Int, settle(1.0, 1000) * 1e6))
end

main()

# expect: 40940
# expect: 739085
