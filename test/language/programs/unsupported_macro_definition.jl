macro twice(x) end

# error: 1: unsupported
