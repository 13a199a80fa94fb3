println(abs(sum(identity, 0.1:0.1:5.0) - 127.5) < 1e-12)

# expect: true
