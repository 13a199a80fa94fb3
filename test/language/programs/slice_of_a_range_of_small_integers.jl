println((0x01:0x09)[2:4])
r = (Int32(10):Int32(-2):Int32(0))[Int8(2):Int8(3)]
println(r, " ", typeof(r))

# expect: 0x02:0x04
# expect: 8:-2:6 StepRange{Int32, Int32}
