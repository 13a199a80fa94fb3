function mean_step(n)
    x = 1
    for i in 1:n
        x = x / 2
    end
    x
end
println(mean_step(0), " ", mean_step(3))

# expect: 1 0.125
