check(x) = x > 0 ? x : error("boom ", x)
println(check(1))
check(-1)

# expect: 1
# error: 1: boom
