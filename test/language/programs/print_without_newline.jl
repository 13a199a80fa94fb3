print(1, 2); print(); print("a"); println()

# expect: 12a
