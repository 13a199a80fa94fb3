sin(Inf)

# error: 1: DomainError
