a ⊕ b = a + b
println((⊕, 1))

# error: 2:1: unsupported: printing typeof(⊕), which Julia names differently
