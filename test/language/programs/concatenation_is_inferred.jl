f(x) = [x; x]
g(x) = [x x]
println(f(1), f([1.5]), f(Any[1]), f(Real[1,2.0]), g(1:2), g([1 2]), f([[1]]), f(Union{Int,Nothing}[1]), map(f, Any[1,[2]]))

# expect: [1, 1][1.5, 1.5]Any[1, 1]Real[1, 2.0, 1, 2.0][1 1; 2 2][1 2 1 2][[1], [1]]Union{Nothing, Int64}[1, 1][[1, 1], [2, 2]]
