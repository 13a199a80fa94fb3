println(-(1:3), " ", -(1:2:6), " ", -(1:0), " ", [1, 2] + (1:2), (1:2) - [0.5, 1])
(1:3) + 1

# expect: -1:-1:-3 -1:-2:-5 -1:-1:0 [2, 4][0.5, 1.0]
# error: 2:7: MethodError: no method matching +(::UnitRange{Int64}, ::Int64)
