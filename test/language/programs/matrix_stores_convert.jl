m = zeros(2, 3)
m[1, 2] = 1
m[end, end] += 2
m[2] = true
println(m, " ", zeros(Int8, 2, 2), " ", fill("a", 1, 2), " ", zeros(2, 1), " ", zeros(0, 3))

# expect: [0.0 1.0 0.0; 1.0 0.0 2.0] Int8[0 0; 0 0] ["a" "a"] [0.0; 0.0;;] Matrix{Float64}(undef, 0, 3)
