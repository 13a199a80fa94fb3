f(x, x) = 1

# error: 1:6: syntax: function argument name not unique: "x"
