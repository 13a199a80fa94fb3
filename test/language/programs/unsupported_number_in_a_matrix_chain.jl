A = [0.1 0.7; 0.3 0.9]
println(0.1 * A * A * A)

# error: 2:13: unsupported: this chain of matrix products; add parentheses
