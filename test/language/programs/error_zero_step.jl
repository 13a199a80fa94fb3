f(step) = 1:step:5
f(0)

# error: 1: ArgumentError
