1 ⊕ 2

# error: 1:3: UndefVarError: `⊕` not defined in `Main`
