grow(t::NTuple{N,Nothing}) where {N} = N == 90 ? t : grow((t..., nothing))
grow(())

# error: 1:54: unsupported: compiling Main.grow for more than 48 tuples or calls of over 32 values
