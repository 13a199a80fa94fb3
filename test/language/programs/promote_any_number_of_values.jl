println(promote(1), promote(1, 2, 3), promote(1, 2.0, 3f0, 0x04))
promote(1, 2, 3, "four")

# expect: (1,)(1, 2, 3)(1.0, 2.0, 3.0, 4.0)
# error: 2:1: promotion of the types in Tuple{Int64, Int64, Int64, String} failed to change any arguments
