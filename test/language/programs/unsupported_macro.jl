@show 1

# error: 1:1: unsupported: the macro @show
