const a = 1
a = 2

# error: 2:1: invalid assignment to constant Main.a
