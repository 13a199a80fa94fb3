module Inner end

# error: 1: unsupported
