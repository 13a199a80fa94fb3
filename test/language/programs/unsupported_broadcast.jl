println(sqrt.([1, 4]))

# error: 1:13: unsupported: fields, qualified names and broadcasting
