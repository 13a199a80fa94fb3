function power(base, n)
    step(k) = k == 0 ? one(base) : base * step(k - 1)
    return step(n)
end
println(power(2, 10), " ", power(0.5f0, 2))

# expect: 1024 0.25
