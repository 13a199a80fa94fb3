struct Countdown
    from::Int
end
Base.iterate(c::Countdown) = iterate(c, c.from)
Base.iterate(::Countdown, n) = n == 0 ? nothing : (n, n - 1)
Base.length(c::Countdown) = c.from
for n in Countdown(3)
    print(n)
end
a, b = Countdown(9)
println(" ", a, b, " ", (Countdown(2)...,), [2n for n in Countdown(2)], sum(Countdown(4)), map(-, Countdown(2)))

# expect: 321 98 (2, 1)[4, 2]10[-2, -1]
