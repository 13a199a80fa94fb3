println(-(Int8(0):Int8(-128):Int8(-128)))
println(typeof((1:Int8(2):5) - Int8(2) * (Int8(1):Int8(3))))
println(Int32(2) * (0.0:0.5:1.0))

# expect: 0:-128:-128
# expect: StepRangeLen{Int64, Int64, Int64, Int64}
# expect: 0.0:1.0:2.0
