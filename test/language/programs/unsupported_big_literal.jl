println(170141183460469231731687303715884105728)

# error: 1:9: unsupported: integer literals beyond 128 bits
