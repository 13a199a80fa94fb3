print("""
    one
      "two"

    three \
    four
    """)

# expect: one
# expect:   "two"
# expect:
# expect: three four
