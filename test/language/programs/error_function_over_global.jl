f = 1
f(x) = 2

# error: 2:1: cannot define function f; it already has a value
