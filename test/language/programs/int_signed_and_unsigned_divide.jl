println((div(-7, UInt(2)), rem(-7, UInt(2)), mod(-7, UInt(2))))
println((div(UInt(7), -2), rem(UInt(7), -2), mod(UInt(7), -2)))
println((div(Int8(-7), 0x02), mod(Int8(-7), Int16(3)), 0x07 / 0x02, rem(Int8(-128), Int8(-1))))

# expect: (-3, -1, 0x0000000000000001)
# expect: (0xfffffffffffffffd, 0x0000000000000001, -1)
# expect: (-3, 2, 3.5, 0)
