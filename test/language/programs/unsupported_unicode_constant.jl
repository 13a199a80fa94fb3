println(π)

# error: 1:9: unsupported: Base.π
