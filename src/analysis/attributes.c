#include "analysis/attributes.h"

#include <string.h>

static bool index_by_owner(const jlt_name_set *attributes, const char *key, jlt_map *values) {
    for (uint32_t id = 1; id <= jlt_name_count(attributes); id++) {
        const jlt_name *each = jlt_name_get(attributes, id);
        if (strcmp(each->attribute.key, key) != 0)
            continue;
        const char *owner = each->attribute.owner;
        const char **value = (const char **)jlt_map_at(values, owner, strlen(owner), sizeof *value);
        if (!value)
            return false;
        if (!*value)
            *value = each->attribute.value;
    }
    return true;
}

const char **jlt_attribute_values(const jlt_dataset *dataset, const char *key) {
    const jlt_name_set *subjects = &dataset->names.of[JLT_SUBJECTS];
    jlt_map by_owner = {0};
    const char **values = NULL;
    if (index_by_owner(&dataset->names.of[JLT_ATTRIBUTES], key, &by_owner))
        values = (const char **)calloc((size_t)jlt_name_count(subjects) + 1, sizeof *values);
    for (jlt_subject id = 1; values && by_owner.head && id <= jlt_name_count(subjects); id++) {
        jlt_digest owner = jlt_subject_digest(jlt_name_get(subjects, id));
        const char **value = (const char **)jlt_map_find(&by_owner, owner.text, strlen(owner.text));
        values[id] = value ? *value : NULL;
    }
    jlt_map_clear(&by_owner);
    return values;
}

bool jlt_attribute_exists(const jlt_dataset *dataset, const char *key) {
    const jlt_name_set *attributes = &dataset->names.of[JLT_ATTRIBUTES];
    for (uint32_t id = 1; id <= jlt_name_count(attributes); id++)
        if (strcmp(jlt_name_get(attributes, id)->attribute.key, key) == 0)
            return true;
    return false;
}
