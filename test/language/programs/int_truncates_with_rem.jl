println((300 % UInt8, -1 % UInt16, 200 % Int8, 0xff % Int8, Int8(-1) % UInt64, true % Int32))

# expect: (0x2c, 0xffff, -56, -1, 0xffffffffffffffff, 1)
