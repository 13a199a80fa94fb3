println("ab"^3, "|", "a"^0, "|", "é"^2)
"a"^identity(-1)

# expect: ababab||éé
# error: 2:4: ArgumentError: can't repeat a string -1 times
