function f(x)
    g(::Int) = 1
    if x > 0
        g(::Float64) = 2
    end
    g(x)
end

# error: 4:9: unsupported: a local function with methods in several blocks, or with a variable's name
