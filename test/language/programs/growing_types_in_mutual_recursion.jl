left(x, n) = n == 0 ? x : right((x, x), n - 1)
right(x, n) = n == 0 ? x : left([x], n - 1)
println(typeof(left(1, 4)))

# expect: Vector{Tuple{Vector{Tuple{Int64, Int64}}, Vector{Tuple{Int64, Int64}}}}
