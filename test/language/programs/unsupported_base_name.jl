println(gcd(4, 6))

# error: 1:9: unsupported: Base.gcd
