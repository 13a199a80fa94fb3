2 * (1:3)

# error: 1:3: unsupported: StepRangeLen, which * gives for ranges
