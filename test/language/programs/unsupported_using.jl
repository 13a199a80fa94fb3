using Base

# error: 1: unsupported
