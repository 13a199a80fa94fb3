"""
Doubles `x`.
"""
double(x) = 2x
println(double(2))

# expect: 4
