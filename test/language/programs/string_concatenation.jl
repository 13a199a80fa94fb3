s = "a" * "b" * string(1, 2.5, nothing, 0x0a, 1f-7)
s *= "é"
println(s, " ", length(s), " ", string() == "", " ", "ab" === "a" * "b", " ", [s * "\$\"\t"])

# expect: ab12.5nothing101.0e-7é 22 true true ["ab12.5nothing101.0e-7é\$\"\t"]
