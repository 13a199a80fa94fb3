f(a, b) = a % b
f(1, 0)

# error: 1:13: DivideError: integer division error
