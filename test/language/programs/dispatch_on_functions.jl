inverse(::typeof(exp)) = log
inverse(::typeof(log)) = exp
inverse(f::Function) = f
println(inverse(exp), " ", inverse(log)(0), " ", inverse(-)(1), " ", typeof(inverse))

# expect: log 1.0 -1 typeof(inverse)
