f(x) = "any"
each(v) = [f(x) for x in v]
v = Any[1, 2.0, "c"]
println(each(v))
f(::Real) = "real"
println(each(v))
f(::Int) = "int"
println(each(v))

# expect: ["any", "any", "any"]
# expect: ["real", "real", "any"]
# expect: ["int", "real", "any"]
