"Gives one." f(x) = 1

# error: 1:14: unsupported: a docstring on the line of its definition
