if false
    max = 1
end
max(1, 2)

# error: 4:1: unsupported: Base.max
