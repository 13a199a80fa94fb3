function counter()
    n = [0]
    return function (by)
        n[1] += by
    end
end
a, b = counter(), counter()
println(a(1), a(2), b(5))

# expect: 135
