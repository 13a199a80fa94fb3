println(2^10, (-1)^-3, true^3, Int8(3)^5, 2^0, typeof(true^2), 0x02^0x09, (-1)^typemin(Int), 1^-4)
n=-1
2^n

# expect: 1024-1.0true-131Bool011.0
# error: 3:2: DomainError with -1: cannot raise an integer to a negative power
