println("abc)

# error: 1:9: ParseError: unterminated string literal
