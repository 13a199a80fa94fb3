index() = (print("index "); 1)
value() = (print("value "); 2)
v = [1]
v[index()] = value()
v[index()] += value()
println(v)
p(x) = (print(x); x)
w = [[0, 0]]
w[p(1)][p(2)] = p(3)
println(w)

# expect: value index index value [4]
# expect: 312[[0, 3]]
