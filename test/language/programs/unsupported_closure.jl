function f(x)
    g(y) = x + y
    g(1)
end

# error: 2:5: unsupported: closures, and methods defined inside other code
