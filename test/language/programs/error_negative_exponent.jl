f(n) = 2^n
f(-1)

# error: 1:9: DomainError with -1: cannot raise an integer to a negative power
