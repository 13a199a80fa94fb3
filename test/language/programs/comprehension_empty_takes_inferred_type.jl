halves(n) = [i / 2 for i in 1:n]
pairs_up_to(n) = [(i, 1f0) for i in 1:n]
println(halves(0), " ", pairs_up_to(0), " ", [x for x in []], " ", [string(i) for i in 1:0])

# expect: Float64[] Tuple{Int64, Float32}[] Any[] String[]
