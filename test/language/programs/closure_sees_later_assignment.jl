function f()
    x = 1
    read = () -> x
    x = 2.5
    return read()
end
println(f())

# expect: 2.5
