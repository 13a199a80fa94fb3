println(map(x -> x > 1 ? x : 0.5, [1, 2]), map(x -> x > 0 ? x : 0.5, [1, 2]))
println(map(x -> x / 2, Int[]), map(x -> x > 0, Float64[]), map(x -> nothing, [1]))

# expect: Real[0.5, 2][1, 2]
# expect: Float64[]Bool[][nothing]
