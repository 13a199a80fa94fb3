log(-1f0)

# error: 1: DomainError
