function squares(n)
    v = Int[]
    for i in 1:n
        push!(v, i * i)
    end
    v
end
v = squares(1000)
println(length(v), " ", v[1], " ", v[1000], " ", squares(0))

# expect: 1000 1 1000000 Int64[]
