struct Key end
[1, 2][Key()]

# error: 2:1: ArgumentError: invalid index: Key() of type Key
