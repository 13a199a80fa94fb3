v = [(-1)^i / i for i in 1:100]
near(x, y) = abs(x - y) < 1e-13 * abs(y)
println(near(sum(sin, v), -0.5458219289673144), " ", near(sum(log, 1:100), 363.7393755555636))
println(near(sum(x -> x * sin(x), v), 1.4628781200204675), " ", sum(identity, v) == sum(v))

# expect: true true
# expect: true true
