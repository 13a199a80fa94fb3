println(promote(1, 2.5), promote(0x01, Int8(2)), promote(1, 2f0, true))
println(promote_type(Int8, UInt16), " ", promote_type(Int64, Float32), " ", promote_type(Int, String))

# expect: (1.0, 2.5)(0x01, 0x02)(1.0f0, 2.0f0, 1.0f0)
# expect: UInt16 Float32 Any
