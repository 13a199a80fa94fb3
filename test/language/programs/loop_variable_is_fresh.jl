function f()
    i = 100
    for i in 1:2, j in 1:2
        print(i)
        i = 9
    end
    i
end
println(" ", f())

# expect: 1122 100
