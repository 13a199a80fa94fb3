println([1 2; 3 4], " ", [1 2.5], " ", [1 -2], " ", [1 - 2], " ", Float32[1 2; 3 4], " ", [1; 2])
m = [1 2 3
     4 5 6]
println(typeof(m), " ", size(m), " ", size(m, 2), " ", size(m, 3), " ", length(m), " ", eltype(m))

# expect: [1 2; 3 4] [1.0 2.5] [1 -2] [-1] Float32[1.0 2.0; 3.0 4.0] [1, 2]
# expect: Matrix{Int64} (2, 3) 3 1 6 Int64
