f(::(T where T<:Real)) = 1
println(f(2), " ", "" isa (T where T), " ", "" isa (T where T<:Real))

# expect: 1 true false
