f(a=1, b) = 1

# error: 1:8: syntax: optional positional arguments must occur at end
