x = 3
println(-2^2, " ", -x^2, " ", 2 + 3 * 4, " ", 10 - 3 - 2, " ", 1:x+1, " ", !false && false || true)

# expect: -4 -9 14 5 1:4 true
