f(isa) = isa(1, Int64)
println(f((a, b) -> 7))

# expect: 7
