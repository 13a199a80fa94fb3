println((floor(-2.5), floor(2.5f0), floor(7), floor(Int, -0.1), floor(UInt8, 255.9)))
println((round(2.5f0), round(Int8, -127.5), round(Int32, 3.5f0), round(0x03), floor(-0.0)))

# expect: (-3.0, 2.0f0, 7, -1, 0xff)
# expect: (2.0f0, -128, 4, 0x03, -0.0)
