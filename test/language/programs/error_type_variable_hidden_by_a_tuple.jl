held(::Tuple{Type{T}}) where {T} = T
held((Int,))

# error: 1:36: UndefVarError: `T` not defined in static parameter matching
