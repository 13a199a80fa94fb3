zeros(10^17)

# error: 1:1: OutOfMemoryError()
