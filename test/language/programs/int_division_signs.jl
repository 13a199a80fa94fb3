show3(a, b) = println(div(a, b), " ", rem(a, b), " ", mod(a, b), " ", a ÷ b, " ", a % b)
show3(7, 2); show3(-7, 2); show3(7, -2); show3(-7, -2)
println(rem(-9223372036854775808, -1), " ", mod(-9223372036854775808, -1))

# expect: 3 1 1 3 1
# expect: -3 -1 1 -3 -1
# expect: -3 1 -1 -3 1
# expect: 3 -1 -1 3 -1
# expect: 0 0
