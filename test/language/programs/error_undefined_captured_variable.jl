function f(c)
    c && (x = 1)
    return () -> x
end
println(f(true)())
f(false)()

# expect: 1
# error: 3: UndefVarError
