/*
 * Which instances need a statement. precompile() of an entry point compiles what Julia compiled
 * when it dispatched to it: the callees that inference resolved. It does not reach those that are
 * dispatched at run time, even if it infers them, so each entry point needs its own statement.
 */
#include "analysis/attributes.h"
#include "analysis/export/precompile.h"
#include "analysis/export/signature_syntax.h"
#include "analysis/runs.h"
#include "jl_timing/known_names.h"

typedef struct instance {
    const char *signature, *refusal; /* it has neither if it was only inferred for a caller */
    bool selected, is_entry;
    jlt_subject trigger; /* the entry point that it was first compiled for, or 0 */
    bool decided, covered;
    jlt_subject owner; /* the nearest of itself and its parents to have a signature or a refusal */
    uint64_t ns;       /* the self time of all that it owns */
} instance;

typedef struct planner {
    jlt_precompile_plan *plan;
    const jlt_dataset *dataset;
    instance *instances; /* by subject */
    size_t limit;
    jlt_map written; /* the signatures so far */
} planner;

bool jlt_precompile_is_possible(const jlt_dataset *dataset) {
    return jlt_attribute_exists(dataset, JLT_ATTRIBUTE_SIGNATURE) ||
           jlt_attribute_exists(dataset, JLT_ATTRIBUTE_NO_SIGNATURE);
}

/* ---- Selection ----------------------------------------------------------------------------- */

static bool meet_package(jlt_precompile_plan *plan, instance *each, const char *package) {
    each->selected |= !plan->package || strcmp(package, plan->package) == 0;
    return jlt_map_at(&plan->packages, package, strlen(package), 1);
}

/* Without a signature, the name for people still has the modules of packages' types. */
static bool mentions(const char *name, const char *package) {
    for (const char *at = name; *package && (at = strstr(at, package)); at++)
        if ((at == name || strchr("({: ", at[-1])) && at[strlen(package)] == '.')
            return true;
    return false;
}

static bool read_signature(jlt_precompile_plan *plan, instance *each) {
    jlt_buffer packages = {0};
    bool parsed = jlt_signature_parse(each->signature, &packages);
    bool whole = !packages.failed, needs_main = false;
    if (parsed && whole) {
        JLT_EACH_STRING(packages, package) {
            whole = whole && meet_package(plan, each, package);
            needs_main |= strcmp(package, "Main") == 0;
        }
    }
    free(packages.data);
    each->refusal = NULL;
    if (!parsed)
        each->refusal = "its signature in the profile is not a type";
    else if (needs_main && plan->package && strcmp(plan->package, "Main") != 0)
        each->refusal = "it uses a name from Main, which a package cannot see";
    if (each->refusal)
        each->signature = NULL;
    return whole;
}

static bool select_instances(planner *p) {
    const char **signatures = jlt_attribute_values(p->dataset, JLT_ATTRIBUTE_SIGNATURE);
    const char **refusals = jlt_attribute_values(p->dataset, JLT_ATTRIBUTE_NO_SIGNATURE);
    const char **packages = jlt_attribute_values(p->dataset, JLT_ATTRIBUTE_PACKAGE);
    bool whole = signatures && refusals && packages;
    for (jlt_subject id = 1; whole && id < p->limit; id++) {
        if (!signatures[id] && !refusals[id])
            continue;
        instance *each = &p->instances[id];
        *each = (instance){signatures[id], refusals[id], .selected = !p->plan->package};
        if (packages[id])
            whole = meet_package(p->plan, each, packages[id]);
        if (whole && each->signature)
            whole = read_signature(p->plan, each);
        if (each->refusal && !each->selected && p->plan->package)
            each->selected = mentions(jlt_view_instance(p->plan->view, id), p->plan->package);
    }
    free((void *)signatures);
    free((void *)refusals);
    free((void *)packages);
    return whole;
}

/* ---- Causes -------------------------------------------------------------------------------- */

/* The trigger of an entry point is its caller, which did not compile it. */
static void note_cause(const jlt_profile_compile *compile, void *instances) {
    instance *each = (instance *)instances + compile->subject;
    if (compile->has_cause && !each->trigger &&
        (compile->reason == JLT_REASON_FIRST_CALL || !each->is_entry))
        each->trigger = compile->trigger;
}

/* A history has only the first cause, which may be that of a worker that wrote a package image. */
static bool find_causes(planner *p) {
    const char **entries = jlt_attribute_values(p->dataset, JLT_ATTRIBUTE_ENTRY_POINT);
    bool whole = entries != NULL;
    for (size_t id = 0; whole && id < p->limit; id++)
        p->instances[id].is_entry = entries[id] != NULL;
    free((void *)entries);
    for (size_t i = 0; whole && i < p->dataset->run_count; i++) {
        const jlt_run *run = &p->dataset->runs[i];
        whole = jlt_run_fact(run, JLT_FACT_PRECOMPILES) ||
                jlt_compiles_each(&run->profile.compiles, note_cause, p->instances);
    }
    return whole;
}

/* ---- Coverage ------------------------------------------------------------------------------ */

static bool is_wanted(const instance *each) {
    return each->signature && each->selected;
}

/* `caller` is the owner of its parent. */
static bool is_compiled_by_another(const planner *p, const instance *each, const instance *caller) {
    if (each->is_entry)
        return false;
    const instance *entry = &p->instances[each->trigger];
    if (entry->is_entry && is_wanted(entry))
        return true;
    /* A caller that was compiled on another occasion only inlined it. */
    return caller->covered && (!each->trigger || caller->trigger == each->trigger);
}

static bool add_statement(planner *p, jlt_subject id) {
    /* A method that was defined again has a second instance with the same signature. */
    const char *signature = p->instances[id].signature;
    bool *seen = jlt_map_at(&p->written, signature, strlen(signature), sizeof *seen);
    if (seen && !*seen) {
        *seen = true;
        uint64_t ns = jlt_nesting_get(p->plan->view->nesting, id).with_callees_ns;
        jlt_precompile_item item = {id, signature, ns};
        jlt_put_bytes(&p->plan->statements, &item, sizeof item);
    }
    return seen;
}

static bool decide(planner *p, jlt_subject id) {
    instance *each = &p->instances[id];
    jlt_subject caller = p->instances[jlt_view_parent(p->plan->view, id)].owner;
    each->decided = true;
    each->owner = each->signature || each->refusal ? id : caller;
    if (each->owner != id)
        return true;
    each->covered = is_compiled_by_another(p, each, &p->instances[caller]);
    if (each->covered || !is_wanted(each))
        return true;
    each->covered = true;
    return add_statement(p, id);
}

/* Parents come first. A chain of them can be too long for recursion. */
static bool decide_all(planner *p) {
    jlt_subject *chain = calloc(p->limit, sizeof *chain);
    bool whole = chain;
    p->instances[JLT_NO_SUBJECT] = (instance){.decided = true};
    for (jlt_subject id = 1; whole && id < p->limit; id++) {
        size_t length = 0;
        for (jlt_subject up = id; !p->instances[up].decided;
             up = jlt_view_parent(p->plan->view, up))
            chain[length++] = up;
        while (whole && length)
            whole = decide(p, chain[--length]);
    }
    free(chain);
    return whole;
}

/* ---- Times --------------------------------------------------------------------------------- */

static void add_up(planner *p) {
    jlt_precompile_plan *plan = p->plan;
    const jlt_rollup *rollup = &plan->view->rollup;
    jlt_sum_list sums = rollup->by[JLT_BY_INSTANCE];
    for (const jlt_sum *sum = sums.items; sum && sum < sums.items + sums.count; sum++)
        if (jlt_sum_is_named(rollup, sum))
            p->instances[p->instances[sum->subject].owner].ns += sum->self_ns;
    for (jlt_subject id = 1; id < p->limit; id++) {
        const instance *each = &p->instances[id];
        if (each->covered) {
            plan->covered_ns += each->ns;
        } else if (each->selected) {
            jlt_precompile_item item = {id, each->refusal, each->ns};
            jlt_put_bytes(&plan->unnamed, &item, sizeof item);
            plan->unnamed_ns += each->ns;
        }
    }
}

static int costliest_first(const void *left, const void *right) {
    const jlt_precompile_item *a = left, *b = right;
    return a->ns != b->ns ? JLT_ORDER(b->ns, a->ns) : JLT_ORDER(a->subject, b->subject);
}

static bool rank(jlt_buffer *items) {
    if (items->size && !items->failed)
        qsort(items->data, JLT_ITEM_COUNT(*items, jlt_precompile_item), sizeof(jlt_precompile_item),
              costliest_first);
    return !items->failed;
}

bool jlt_precompile_plan_make(jlt_precompile_plan *plan) {
    planner p = {.plan = plan, .dataset = plan->view->dataset};
    p.limit = (size_t)jlt_name_count(&p.dataset->names.of[JLT_SUBJECTS]) + 1;
    p.instances = calloc(p.limit, sizeof *p.instances);
    bool whole = p.instances && select_instances(&p) && find_causes(&p) && decide_all(&p);
    if (whole)
        add_up(&p);
    jlt_map_clear(&p.written);
    free(p.instances);
    return whole && rank(&plan->statements) && rank(&plan->unnamed);
}

void jlt_precompile_plan_clear(jlt_precompile_plan *plan) {
    free(plan->statements.data);
    free(plan->unnamed.data);
    jlt_map_clear(&plan->packages);
}
