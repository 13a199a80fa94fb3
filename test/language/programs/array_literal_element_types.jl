println([0x01, Int8(1)], [1, 2f0], [1, nothing], [1, "a"], [(1, 2), (1.5, 2)], [[1], [2.5]])
println(Real[1, 2.5], Union{Int,String}[1, "a"], [true, false], Tuple{Int,Float64}[(1, 2)])

# expect: UInt8[0x01, 0x01]Float32[1.0, 2.0]Union{Nothing, Int64}[1, nothing]Any[1, "a"]Tuple{Real, Int64}[(1, 2), (1.5, 2)][[1.0], [2.5]]
# expect: Real[1, 2.5]Union{Int64, String}[1, "a"]Bool[1, 0][(1, 2.0)]
