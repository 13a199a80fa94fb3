zeros(-1)

# error: 1:1: ArgumentError: the array's size is negative or too large
