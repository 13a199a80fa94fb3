v = [(-1)^i / i for i in 1:100]
println(sum(sin, v), " ", sum(log, 1:100), " ", sum(abs, v) == sum(map(abs, v)), " ", sum(identity, v) == sum(v))

# expect: -0.5458219289673144 363.7393755555636 true true
