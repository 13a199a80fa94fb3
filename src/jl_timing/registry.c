#include "jl_timing/registry.h"

#include "jl_timing/profile_write.h"
#include "jl_timing/window.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

jlt_names jlt_registry;
_Atomic uint8_t jlt_zone_table[JLT_MAX_ZONES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct rule {
    struct rule *next;
    bool enabled, unchecked;
    char subsystem[];
} rule;
static rule *rules;

void jlt_registry_lock(void) {
    pthread_mutex_lock(&lock);
}

void jlt_registry_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static rule *rule_for(const char *subsystem) {
    rule *each = rules;
    while (each && strcmp(each->subsystem, subsystem) != 0)
        each = each->next;
    return each;
}

bool jlt_subsystem_is_enabled(const char *subsystem) {
    jlt_registry_lock();
    const rule *applies = rule_for(subsystem);
    bool enabled = !applies || applies->enabled;
    jlt_registry_unlock();
    return enabled;
}

static bool is_one_of(const char *name, const char *const *list) {
    while (*list && strcmp(name, *list) != 0)
        list++;
    return *list;
}

static const char *const other_subsystems[] = {
    "COMPILE", "PARSING", "LOWERING", "INFERENCE", "CODEGEN",       "LLVM_INIT", "LLVM_LINK", "GC",
    "STARTUP", "LOADING", "METHODS",  "WAITING",   "INSTANTIATION", "FRONTEND",  NULL};

static const jlt_name *zone_name(jlt_zone zone) {
    return jlt_name_get(&jlt_registry.of[JLT_ZONES], zone);
}

static void set_zone_flags(jlt_zone zone) {
    const char *subsystem = zone_name(zone)->zone.subsystem;
    const rule *applies = rule_for(subsystem);
    uint8_t flags = JLT_ZONE_KNOWN;
    if (!applies || applies->enabled)
        flags |= JLT_ZONE_ON;
    if (jlt_zone_is_compile(zone_name(zone)))
        flags |= JLT_ZONE_COMPILE;
    if (jlt_subsystem_holds_passes(subsystem))
        flags |= JLT_ZONE_PASS;
    if (zone < JLT_MAX_ZONES)
        jlt_zone_table[zone] = flags;
}

const jlt_name *jlt_subject_name(uint32_t subject) {
    return jlt_name_get(&jlt_registry.of[JLT_SUBJECTS], subject);
}

uint32_t jlt_registry_intern(jlt_name_kind kind, jlt_name name) {
    jlt_name_set *set = &jlt_registry.of[kind];
    jlt_registry_lock();
    uint32_t known = jlt_name_count(set), id = jlt_name_intern(set, name);
    if (id > known) {
        jlt_profile_write_name(kind, id, jlt_name_get(set, id));
        if (kind == JLT_ZONES)
            set_zone_flags(id);
        if (kind == JLT_SUBJECTS)
            __atomic_store_n(&jlt_hot.last_subject, id, __ATOMIC_RELEASE);
    }
    jlt_registry_unlock();
    if (!id)
        jlt_drop(JLT_LOSS_MEMORY, 1);
    return id;
}

jlt_subject jlt_subject_intern(const char *instance, const char *method, const char *file,
                               int line) {
    JLT_ENTER_OR_RETURN(JLT_NO_SUBJECT);
    return jlt_registry_intern(JLT_SUBJECTS,
                               (jlt_name){.subject = {instance, method ? method : instance, file},
                                          .line = line < 0 ? 0 : line});
}

jlt_zone jlt_zone_intern(const char *subsystem, const char *name) {
    JLT_ENTER_OR_RETURN(0);
    return jlt_registry_intern(JLT_ZONES, (jlt_name){.parts = {subsystem, name}});
}

jlt_counter jlt_counter_intern(const char *name) {
    JLT_ENTER_OR_RETURN(0);
    return jlt_registry_intern(JLT_COUNTERS, (jlt_name){.parts = {name}});
}

void jlt_fact_add(const char *key, const char *value) {
    JLT_ENTER_OR_RETURN();
    jlt_registry_intern(JLT_FACTS, (jlt_name){.parts = {key, value}});
}

void jlt_subject_add_attribute(uint32_t subject, const char *key, const char *value) {
    JLT_ENTER_OR_RETURN();
    if (!subject)
        return;
    jlt_digest owner = jlt_subject_digest(jlt_subject_name(subject));
    jlt_window_copy_attribute(
        jlt_registry_intern(JLT_ATTRIBUTES, (jlt_name){.attribute = {owner.text, key, value}}));
}

static void set_rule(const char *subsystem, bool enabled, bool unchecked) {
    jlt_registry_lock();
    rule *applies = rule_for(subsystem);
    size_t size = strlen(subsystem) + 1;
    if (!applies && (applies = malloc(sizeof *applies + size))) {
        *applies = (rule){.next = rules, .unchecked = unchecked};
        memcpy(applies->subsystem, subsystem, size);
        rules = applies;
    }
    if (applies)
        applies->enabled = enabled;
    for (jlt_zone zone = 1; jlt_registry_has(JLT_ZONES, zone); zone++)
        set_zone_flags(zone);
    jlt_registry_unlock();
    if (!applies)
        jlt_drop(JLT_LOSS_MEMORY, 1);
    /* So that a reader does not take the lack of its blocks for a count of 0. */
    if (!enabled)
        jlt_registry_intern(JLT_FACTS, (jlt_name){.fact = {JLT_FACT_SWITCHED_OFF, subsystem}});
}

void jlt_subsystem_enable(const char *subsystem, bool enabled) {
    JLT_ENTER_OR_RETURN();
    if (subsystem)
        set_rule(subsystem, enabled, false);
}

void jlt_subsystems_edit(const char *list) {
    char *copy = strdup(list), *rest = NULL;
    if (!copy) {
        jlt_drop(JLT_LOSS_MEMORY, 1);
        return;
    }
    for (char *item = strtok_r(copy, ", ", &rest); item; item = strtok_r(NULL, ", ", &rest))
        set_rule(item + (*item == '+' || *item == '-'), *item != '-', true);
    free(copy);
}

static bool is_known(const char *subsystem) {
    for (jlt_zone zone = 1; jlt_registry_has(JLT_ZONES, zone); zone++)
        if (strcmp(zone_name(zone)->zone.subsystem, subsystem) == 0)
            return true;
    return jlt_subsystem_holds_passes(subsystem) || is_one_of(subsystem, other_subsystems);
}

void jlt_subsystems_warn_unknown(void) {
    jlt_registry_lock();
    for (rule *each = rules; each; each = each->next) {
        if (each->unchecked && !is_known(each->subsystem))
            jlt_warn("JL_TIMING_SUBSYSTEMS names an unknown subsystem, '%s'", each->subsystem);
        each->unchecked = false;
    }
    jlt_registry_unlock();
}
