println((), (1,), (1, 2.0, "a\n", nothing), ((1, 2), ([3],)))
println(typeof(()), " ", typeof((1, "a")), " ", typeof((1, 2, 3)), " ", typeof((1, 2, 3, 4)))

# expect: ()(1,)(1, 2.0, "a\n", nothing)((1, 2), ([3],))
# expect: Tuple{} Tuple{Int64, String} Tuple{Int64, Int64, Int64} NTuple{4, Int64}
