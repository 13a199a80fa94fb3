mod(0x01, 0x00)

# error: 1: DivideError
