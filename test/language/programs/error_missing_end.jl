function f(x)
    x + 1

# error: 1:1: ParseError: this `function` has no `end`
