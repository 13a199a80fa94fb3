println([i^2 for i in 1:10 if i % 3 == 0], [i for i in 1:3 if i > 5])

# expect: [9, 36, 81]Int64[]
