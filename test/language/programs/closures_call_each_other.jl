function f()
    a(n) = n == 0 ? 0 : b(n-1)
    b(n) = a(n)
    a(3)
end
println(f())

# expect: 0
