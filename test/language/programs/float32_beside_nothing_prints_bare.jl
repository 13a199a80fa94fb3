println([1f0,nothing],[0x01,nothing],[Int8(1),nothing],[1.0,nothing], [(1f0,),nothing], [[1f0],nothing])

# expect: Union{Nothing, Float32}[1.0, nothing]Union{Nothing, UInt8}[0x01, nothing]Union{Nothing, Int8}[1, nothing]Union{Nothing, Float64}[1.0, nothing]Union{Nothing, Tuple{Float32}}[(1.0f0,), nothing]Union{Nothing, Vector{Float32}}[Float32[1.0], nothing]
