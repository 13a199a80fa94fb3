shift = 0.3
println(sum(k -> (-1)^k / (2k + 1), 0:1000), " ", sum(i -> (1 / i - shift)^2, 1:100) == sum(Any[(1 / i - shift)^2 for i in 1:100]))

# expect: 0.7856479135848861 true
