f(x; scale = 2) = scale * x

# error: 1: unsupported
