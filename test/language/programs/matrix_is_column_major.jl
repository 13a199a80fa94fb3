m = [1 2 3; 4 5 6]
for x in m
    print(x)
end
println(" ", m[2], m[1, 2], m[end], m[end, 1], m[1, end], " ", sum(m))

# expect: 142536 42643 21
