println(sum(i -> 1 / i, 1:100))
# error: 1:9: unsupported: sum(f, a) of 16 floats or more that rounds; write sum(map(f, a))
