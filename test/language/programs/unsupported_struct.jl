struct Point end

# error: 1:1: unsupported: struct definitions
