v=[1,2]
println([v...; v])
println([[v];[v]])
println([(1,2); [(3,4)]])
println([[];1], Any[v;v], [true;[false]], [0x01;1:2], [zeros(0,2);[1 2]], [0.0:0.5:1;2])

# expect: [1, 2, 1, 2]
# expect: [[1, 2], [1, 2]]
# expect: [(1, 2), (3, 4)]
# expect: Any[1]Any[1, 2, 1, 2]Bool[1, 0][1, 1, 2][1.0 2.0][0.0, 0.5, 1.0, 2.0]
