struct A end
Base.show(io::IO, ::A) = print("a")
print([A()])

# error: 2:26: unsupported: printing without `io` inside a method of show
