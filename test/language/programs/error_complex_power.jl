(-8.0)^0.5

# error: 1:7: DomainError with -8.0: the power is complex
