println(typeof((0x1, 0x001, 0x00001, 0x000000001)))
println(typeof((0b1, 0b100000000, 0o7, 0o400)), " ", 0b1010, " ", 0o17, " ", 1_000, " ", 0xAb_cd)

# expect: Tuple{UInt8, UInt16, UInt32, UInt64}
# expect: Tuple{UInt8, UInt16, UInt8, UInt16} 10 15 1000 43981
