/* Any bytes are a budget or are refused with a cause, and any name has a stable form. */
#include "analysis/compare/budget.h"
#include "analysis/compare/stable_name.h"
#include "fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jlt_budget budget;
    bool read = jlt_budget_read(&budget, fuzz_file(data, size));
    if (read == (budget.error[0] != '\0'))
        abort();
    for (const jlt_limit *limit = budget.limits; read && limit < budget.limits + budget.count;
         limit++) {
        /* A star stands for itself too. */
        if (!strchr(limit->pattern, '\\') && !jlt_glob_matches(&limit->glob, limit->pattern))
            abort();
        if (jlt_glob_matches(&limit->glob, limit->pattern) &&
            !jlt_glob_matches_path(&limit->glob, limit->pattern))
            abort();
        jlt_glob_matches_path(&limit->glob, "/home/App/src/model.jl");
        bool hashed;
        free(jlt_stable_name(limit->pattern, jlt_subject_kind_of(limit->pattern), &hashed));
    }
    jlt_budget_free(&budget);
    return 0;
}
