f(x) = @assert x > 0 "needs a positive number"
f(0)

# error: 1: AssertionError
