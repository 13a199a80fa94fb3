println([j for i in 1:2 for j in 1:0])
println([i*0.5 for i in 1:2 for j in Int[]])

# expect: Int64[]
# expect: Float64[]
