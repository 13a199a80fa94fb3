r = Int8(1):Int8(4)
println(typeof(r * Int8(2)), " ", -r, " ", r + (0.5:3.5))
println(typeof((Int32(15):Int8(3):Int32(24)) - r))

# expect: StepRangeLen{Int8, Int8, Int8, Int64} -1:-1:-4 1.5:2.0:7.5
# expect: StepRangeLen{Int32, Int32, Int8, Int64}
