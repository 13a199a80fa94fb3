println(-1 + UInt(2))
max(-1, UInt(2))

# expect: 1
# error: 2: InexactError
