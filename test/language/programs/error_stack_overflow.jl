f(x) = f(x)
println("before")
f(1)

# expect: before
# error: 1:1: StackOverflowError: the calls nest too deeply
