v = [Float64(i) for i in 1:3000]
println(sum(x -> x^2, v), " ", sum(x -> -x / 4, v), " ", sum(x -> x * 10, fill(0.1, 100)))
# expect: 9.0045005e9 -1.125375e6 100.0
