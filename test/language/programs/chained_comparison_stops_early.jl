seen(x) = (print(x, ";"); x)
println(seen(1) < seen(2) <= seen(2) != seen(3))
println(seen(3) < seen(2) < seen(1))

# expect: 2;1;2;3;true
# expect: 2;3;false
