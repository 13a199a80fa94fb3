function f(x)
    x += 5; x -= 1; x *= 6; x ÷= 4; x %= 5; x ^= 3
    x /= 2
end
println(f(4))

# expect: 4.0
