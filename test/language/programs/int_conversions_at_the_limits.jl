println((Int8(-128), UInt8(255), Int16(32767.0), UInt32(4294967295), Bool(1), Bool(0.0)))
println((Int(-9.223372036854775808e18), UInt(1.0e19), UInt8(-0.0), convert(Int32, 7f0)))
println((Float32(16777217), Float64(0xffffffffffffffff), Float32(0xffffffffffffffff)))

# expect: (-128, 0xff, 32767, 0xffffffff, true, false)
# expect: (-9223372036854775808, 0x8ac7230489e80000, 0x00, 7)
# expect: (1.6777216f7, 1.8446744073709552e19, 1.8446744f19)
