println((sum(Int8[100, 100]), sum([0xff, 0xff]), sum([true, true]), sum([1f0, 2f0]), sum(Int16[])))
println((sum((0xff, 0xff)), sum(Any[1, 2.5]), sum(Float64[]), sum(x -> x^2, 1:4), sum([[1], [2]])))

# expect: (200, 0x00000000000001fe, 2, 3.0f0, 0)
# expect: (0x00000000000001fe, 3.5, 0.0, 30, [3])
