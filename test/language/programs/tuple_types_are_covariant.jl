f(::Tuple{Real,Real}) = "reals"
f(::Tuple{Int,Real}) = "int first"
f(::Tuple) = "tuple"
println(f((1.0, 2)), ", ", f((1, 2)), ", ", f((1, "a")), ", ", f(()))
println(Tuple{Int} <: Tuple{Real}, " ", Vector{Int} <: Vector{Real})

# expect: reals, int first, tuple, tuple
# expect: true false
