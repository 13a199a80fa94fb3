const Bit = Union{Val{0},Val{1}}
println(NTuple{40,Bit} <: Union{NTuple{40,Int},NTuple{40,Bool}})

# error: 2:24: unsupported: comparing a tuple type of more than 1024 cases
