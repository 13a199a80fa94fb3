v, w = [10, 20, 30], [1, 2]
println(v[w[end]], " ", v[end÷2], " ", v[min(end, 7)], " ", [v, w][end][end])

# expect: 20 10 30 2
