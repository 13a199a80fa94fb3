for i in 0xfe:0xff
    print((i,))
end
println(" ", typeof(Int32(1):Int32(3)), " ", typeof(Int8(1):3), " ", 0x01:0x03, " ", length(Int8(-128):Int8(127)))

# expect: (0xfe,)(0xff,) UnitRange{Int32} UnitRange{Int64} 0x01:0x03 256
