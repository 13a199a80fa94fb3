function f(c)
    if c
        x = 1
    end
    x
end
println(f(true))
f(false)

# expect: 1
# error: 5:5: UndefVarError: `x` not defined in local scope
