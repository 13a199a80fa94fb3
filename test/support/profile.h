/* What a profile holds beside its spans, as text that a test can compare. */
#ifndef JLT_TEST_PROFILE_H
#define JLT_TEST_PROFILE_H

/* A line for each value of the fact. */
char *test_profile_facts(const char *path, const char *key);

/* A line "INSTANCE: BEFORE -> AFTER" for each compile, in order; "INSTANCE: ?" without a size. */
char *test_profile_sizes(const char *path);

/* A line "INSTANCE: REASON from TRIGGER at FILE:LINE" for each, with any detail after a comma. */
char *test_profile_causes(const char *path);

#endif
