sqrt(-1)

# error: 1:1: DomainError with -1.0: sqrt of a negative number is complex
