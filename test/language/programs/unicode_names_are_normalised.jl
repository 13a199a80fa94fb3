µ = 1
é = 2
println(μ, " ", é)

# expect: 1 2
