println(Int, " ", UInt, " ", typeof(Int), " ", typeof(Vector), " ", typeof(Union{Int,Nothing}), " ", Matrix{Int})
println(Int isa Type, " ", Int isa Type{Int}, " ", 0x01 isa Unsigned, " ", true isa Integer, " ", [Int, Bool])
const Pairs = Vector{Tuple{Int,Int}}
println([(1, 2)] isa Pairs, " ", typeof((Int, 1)))

# expect: Int64 UInt64 DataType UnionAll Union Matrix{Int64}
# expect: true true true true DataType[Int64, Bool]
# expect: true Tuple{DataType, Int64}
