v = [1]
println(v === v, " ", v === [1], " ", 1 === 1.0, " ", NaN === NaN, " ", "a" === "a", " ", (1:2) !== (1:2))

# expect: true false false true true false
