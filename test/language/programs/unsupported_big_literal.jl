println(9223372036854775808)

# error: 1:9: unsupported: integer literals beyond Int64
