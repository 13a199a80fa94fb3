pick(t, i) = t[i]
t = (1, 2.5, "c")
println(t[1], t[end], t[end-1], " ", length(t), " ", pick(t, 3), pick(t, 0x02), " ", t[2:3])

# expect: 1c2.5 3 c2.5 (2.5, "c")
