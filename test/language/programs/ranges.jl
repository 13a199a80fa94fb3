r = 3:7
println(r, " ", length(r), " ", r[2], " ", 5:1, " ", length(5:1), " ", -2:-1)

# expect: 3:7 5 4 5:4 0 -2:-1
