for n in 33:38
    t = ((1:n)...,)
    a, rest... = t
    println(t[end] + length(rest), " ", [2x for x in t][end], " ", fill(t, 1)[1][2], " ", (() -> t[3])())
end

# expect: 65 66 2 3
# expect: 67 68 2 3
# expect: 69 70 2 3
# expect: 71 72 2 3
# expect: 73 74 2 3
# expect: 75 76 2 3
