function f()
    x = 1
    for i in 1:2
        global x = i
    end
end

# error: 4:9: unsupported: `global x` where x is a local variable
