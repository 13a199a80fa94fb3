same(::T, ::T) where {T} = true
same(_, _) = false
println(same(1, 2), " ", same(1, 2.0), " ", same([1], [2]), " ", same([1], [2.0]), " ", same(Int, Bool))

# expect: true false true false true
