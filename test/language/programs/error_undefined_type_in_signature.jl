f(x::Missing_) = 1

# error: 1: UndefVarError
