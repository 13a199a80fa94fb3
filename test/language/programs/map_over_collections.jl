println(map(abs, [-1, 2]), map(x -> 2x, 1:3), map(string, (1, 2.0)), map(Float32, [1]), map(abs, ()))
println(map(+, [1, 2], [0.5, 0.25]), map(*, (1, 2), (3, 4.0)))

# expect: [1, 2][2, 4, 6]("1", "2.0")Float32[1.0]()
# expect: [1.5, 2.25](3, 8.0)
