println([(i += 1; i) for i in 1:2 for j in 1:3])

# error: 1:13: unsupported: assigning to the variable of an outer `for`
