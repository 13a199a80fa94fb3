f(a::Int, b) = 1
f(a, b::Int) = 2
f(1, 1)

# error: 3:1: MethodError: f(::Int64, ::Int64) is ambiguous between the methods of lines 1 and 2
