zeros(-1)

# error: 1:1: ArgumentError: invalid GenericMemory size: the number of elements is either negative or too large for system address width
