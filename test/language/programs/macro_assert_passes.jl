@assert 1 < 2
@assert(true, error("the message is evaluated only on failure"))
println(@assert true "never")

# expect: nothing
