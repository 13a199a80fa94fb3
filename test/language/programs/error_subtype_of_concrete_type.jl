struct Whole <: Int end

# error: 1: invalid
