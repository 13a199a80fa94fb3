# What script.jl precompiles and loads.
module SelfTest

const started = Ref(0)
__init__() = (started[] = 20; nothing)

@noinline cached(x) = x * x + 1
precompile(cached, (Int,))

Base.isreal(::Int16) = true

end
