x = true ? 1:2

# error: 1:13: ParseError: `:` needs a space on each side
