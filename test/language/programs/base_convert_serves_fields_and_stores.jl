struct Name
    text::String
end
struct Person
    name::Name
end
Base.convert(::Type{Name}, text::String) = Name(text)
println(Person("a"), " ", push!(Name[], "b"))

# expect: Person(Name("a")) Name[Name("b")]
