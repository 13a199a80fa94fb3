seen = Int64[]
println(sum(i -> (push!(seen, i); i / 2), 1:3000), " ", seen == 1:3000)

# expect: 2.25075e6 true
