i = "outer"
println([[i * j for j in 1:i] for i in 1:3], " ", i)

# expect: [[1], [2, 4], [3, 6, 9]] outer
