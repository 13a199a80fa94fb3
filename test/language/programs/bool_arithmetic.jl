println(true + true, " ", true * true, " ", -true, " ", false * NaN, " ", false + -0.0, " ", true / 2)
println(max(true, false), " ", min(true, 5), " ", div(true, true), " ", abs(true), " ", !true)

# expect: 2 true -1 0.0 -0.0 0.5
# expect: true 1 true true false
