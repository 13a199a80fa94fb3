#include "symbols/passes.h"

#include <string.h>

bool jlt_pass_only_runs_passes(const char *name) {
    static const char endings[][sizeof "PassManager"] = {"PassManager", "PassAdaptor"};
    size_t stem = strcspn(name, "<"), ending = sizeof endings[0] - 1;
    return stem >= ending && (memcmp(name + stem - ending, endings[0], ending) == 0 ||
                              memcmp(name + stem - ending, endings[1], ending) == 0);
}
