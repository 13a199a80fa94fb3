f(::T, ::T) where {T<:Number} = "same"
f(::Number, ::Number) = "numbers"
f(::Int, ::Int) = "ints"
println(f(1, 1), " ", f(1.0, 1.0), " ", f(1, 1.0))

# expect: ints same numbers
