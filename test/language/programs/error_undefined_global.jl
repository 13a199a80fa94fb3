f() = missing_name + 1
f()

# error: 1:7: UndefVarError: `missing_name` not defined in `Main`
