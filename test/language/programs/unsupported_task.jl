@async 1

# error: 1: unsupported
