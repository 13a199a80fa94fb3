function outer(x::T) where {T}
    function middle(y)
        inner(::T) = "same"
        inner(_) = "other"
        inner(y)
    end
    middle(1), middle(1.0)
end
println(outer(1), outer(1.0))

# expect: ("same", "other")("other", "same")
