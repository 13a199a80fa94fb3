f(x) = x ? 1 : 2
f(1)

# error: 1:8: TypeError: non-boolean (Int64) used in boolean context
