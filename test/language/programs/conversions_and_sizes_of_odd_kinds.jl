println(mod(7,1:3), mod(0,1:3), mod(-5,-2:2), Tuple([1,2]), Tuple(1:2), Unsigned(1), Signed(0x03), typeof(Signed(0x03)), size(5), Nothing(), Vector{Union{Int,Nothing}}(nothing,2), zero([[1],[2.0]]), zero(Real[1]))

# expect: 130(1, 2)(1, 2)13Int8()nothingUnion{Nothing, Int64}[nothing, nothing][[0.0], [0.0]][0]
