A = [1 2; 3 4]
println(0.5 * A * A * A)
println(A * A * 2 * 0.25f0)
println(2 * 3 * A * [1, -1])

# expect: [18.5 27.0; 40.5 59.0]
# expect: Float32[3.5 5.0; 7.5 11.0]
# expect: [-6, -6]
