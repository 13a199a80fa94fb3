function f()
    i = 0
    while true
        i += 1
        i % 2 == 0 && continue
        i > 6 && break
        print(i)
    end
    i
end
println(" ", f())

# expect: 135 7
