println(1 / 0, " ", -1 / 0, " ", 0 / 0, " ", -0.0, " ", 0.0 == -0.0, " ", NaN == NaN, " ", NaN != NaN)
println(min(0.0, -0.0), " ", max(NaN, 1), " ", Inf - Inf)

# expect: Inf -Inf NaN -0.0 true false true
# expect: -0.0 NaN NaN
