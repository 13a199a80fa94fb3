norm2((x, y)) = x^2 + y^2
for (name, (x, y)) in [("a", (1, 2)), ("b", (3, 4))]
    println(name, norm2((x, y)))
end
println([a * b for (a, b) in ((1, 2), (3, 4))])

# expect: a5
# expect: b25
# expect: [2, 12]
