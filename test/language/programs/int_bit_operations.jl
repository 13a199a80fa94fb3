println((12 & 10, 12 | 10, xor(12, 10), 12 ⊻ 10, ~12, ~0x0f, 0x0f & Int16(-1), Int8(-1) | 0x0001))
println((true & false, true | false, xor(true, true), ~true, true & 3), " ", 1 | 2 & 4 == 1)

# expect: (8, 14, 6, 6, -13, 0xf0, 15, 0xffff)
# expect: (false, true, false, false, 1) true
