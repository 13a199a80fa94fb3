struct Once end
Base.iterate(::Once) = (1, 1)
first(Once())

# error: 3:1: unsupported: the method Base.first(::Once)
