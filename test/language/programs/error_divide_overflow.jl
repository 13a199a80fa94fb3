div(-9223372036854775808, -1)

# error: 1:1: DivideError: integer division error
