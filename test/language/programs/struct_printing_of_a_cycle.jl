mutable struct Link
    next::Union{Link,Nothing}
end
a = Link(nothing)
a.next = Link(a)
println(a)

# expect: Link(Link(Link(#= circular reference @-2 =#)))
