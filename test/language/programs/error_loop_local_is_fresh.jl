for i in 1:2
    i == 2 && println(x)
    x = i
end

# error: 2:23: UndefVarError: `x` not defined in local scope
