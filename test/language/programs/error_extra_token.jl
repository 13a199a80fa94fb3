x = 1 2

# error: 1:7: ParseError: expected the end of the statement, found `2`
