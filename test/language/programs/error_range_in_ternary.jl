true ? 1:2 : 3

# error: 1:9: ParseError: `:` needs a space on each side
