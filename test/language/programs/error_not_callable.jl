x = 3
x(2)

# error: 2:1: MethodError: objects of type Int64 are not callable
