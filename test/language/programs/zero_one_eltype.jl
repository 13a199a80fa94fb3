println(zero(1.5), " ", one(2), " ", zero(Bool), " ", one(Float64), " ", eltype([1.0]), " ", eltype(1:2))

# expect: 0.0 1 false 1.0 Float64 Int64
