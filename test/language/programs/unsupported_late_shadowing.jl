x = max(1, 2)
max = 3

# error: 2:1: unsupported: defining `max` after Base.max has been used
