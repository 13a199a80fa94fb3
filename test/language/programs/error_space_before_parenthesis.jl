println (1)

# error: 1:9: ParseError: whitespace is not allowed here
