f(^) = 2^3

# error: 1:1: unsupported: the operator ^ as a variable
