t = ((1:300)...,)
println(sum(t), " ", t == t, " ", t < t, " ", isless(t, (t..., 0)), " ", (1, 3) < t)
println(map(x -> x + 1, t)[end], " ", map(*, t, t)[end], " ", map(+, t, (1, 2)))
println(sum(inv, t), " ", convert(NTuple{300,Float64}, t)[7])

# expect: 45150 true false true false
# expect: 301 90000 (2, 4)
# expect: 6.282663880299502 7.0
