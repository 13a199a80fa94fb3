push!([1], "a")

# error: 1:1: MethodError: Cannot `convert` an object of type String to an object of type Int64
