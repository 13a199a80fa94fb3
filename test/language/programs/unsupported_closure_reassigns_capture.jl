function counter()
    n = 0
    return () -> n += 1
end
counter()()

# error: 3: unsupported
