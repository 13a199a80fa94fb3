function f()
    for i in 1:3
        seen = i
        local own = i
    end
    own = 0
    print(seen, " ", own)
    seen = 0
    println()
end
f()

# expect: 3 0
