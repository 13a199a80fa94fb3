turn = [0.0 -1.0; 1.0 0.0]
println(turn * turn, " ", [-1.0 -1.0] * [0.0, 0.0])
println([Inf 1.0] * [0.0 1.0; 1.0 1.0], " ", [Inf 1.0] * [false, true])

# expect: [-1.0 -0.0; 0.0 -1.0] [0.0]
# expect: [NaN Inf] [NaN]
