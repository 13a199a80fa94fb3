println(1 + "a")

# error: 1:11: MethodError: no method matching +(::Int64, ::String)
