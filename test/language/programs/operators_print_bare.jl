struct Step{F}
    op::F
end
println(Any[+, ==], (-,), " ", Step(*), " ", Val(+))

# expect: Any[+, ==](-,) Step{typeof(*)}(*) Val{+}()
