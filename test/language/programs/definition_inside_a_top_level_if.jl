fast = false
if fast
    f() = 1
elseif !fast
    f() = 2
    const LIMIT = f() + 1
end
println(f(), LIMIT)

# expect: 23
