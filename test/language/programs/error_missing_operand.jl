x = (1 + )

# error: 1:10: ParseError: expected an expression, found `)`
