function find(v, x)
    for i in 1:length(v)
        v[i] == x && return i
    end
    return nothing
end
function after(v, x)
    i = find(v, x)
    return i === nothing ? -1 : i + 1
end
println(after([4, 5], 5), " ", after([4, 5], 6))

# expect: 3 -1
