println("a $(1)")

# error: 1:12: unsupported: string interpolation
