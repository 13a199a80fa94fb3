println(0x0a, " ", (0x0a, 0x000b, UInt32(12), UInt(13)), " ", [0x01, 0xff])
println("$(0x10) ", Any[0x01, Int8(2), 3f0], " ", Int16[1, -2], " ", (Int32(1),))

# expect: 10 (0x0a, 0x000b, 0x0000000c, 0x000000000000000d) UInt8[0x01, 0xff]
# expect: 16 Any[0x01, 2, 3.0f0] Int16[1, -2] (1,)
