println((1:3)[5])

# error: 1:11: BoundsError: attempt to access 3-element UnitRange{Int64} at index [5]
