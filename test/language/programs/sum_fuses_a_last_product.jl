v = [(-1)^i / i for i in 1:100]
println(sum(x -> x * sin(x), v))

# expect: 1.4628781200204675
