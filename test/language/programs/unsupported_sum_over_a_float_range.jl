println(sum(identity, 0.1:0.1:5.0))

# error: 1:9: unsupported: this sum(f, a) of 16 floats or more; write sum(map(f, a))
