#include "analysis/report/packages.h"

#include "analysis/text_table.h"

#include <string.h>

bool jlt_comes_with_julia(const jlt_view *view, jlt_subject subject) {
    const char *package = view->packages[subject];
    return package && (strcmp(package, "Base") == 0 || strcmp(package, "Core") == 0 ||
                       strstr(jlt_rollup_subject(&view->rollup, subject)->subject.file,
                              "/share/julia/stdlib/"));
}

static void add_loading(jlt_package *package, const jlt_sum *cell, const char *zone) {
    if (strcmp(zone, JLT_ZONE_IMAGE) == 0) {
        package->image_ns += cell->total_ns;
        package->image_self_ns += cell->self_ns;
    } else if (strcmp(zone, JLT_ZONE_VERIFY) == 0) {
        package->verify_ns += cell->total_ns;
        package->verify_self_ns += cell->self_ns;
    } else if (strcmp(zone, JLT_ZONE_INIT) == 0) {
        package->init_ns += cell->total_ns;
    } else {
        package->require_ns += cell->self_ns;
    }
}

/* A subject's cells lie together. */
static bool add_up(const jlt_view *view, jlt_map *by_name) {
    const jlt_rollup *rollup = &view->rollup;
    const jlt_sum_list *cells = &rollup->by[JLT_BY_CELL];
    for (const jlt_sum *cell = cells->items; cell < cells->items + cells->count; cell++) {
        const char *name = view->packages[cell->subject];
        if (!name)
            continue;
        jlt_package *package = jlt_map_at(by_name, name, strlen(name), sizeof *package);
        if (!package)
            return false;
        package->name = name;
        package->self_ns += cell->self_ns;
        jlt_subject_kind kind = jlt_rollup_subject(rollup, cell->subject)->kind;
        if (kind == JLT_SUBJECT_PACKAGE)
            add_loading(package, cell, jlt_rollup_zone(rollup, cell->zone)->zone.name);
        else
            *(kind == JLT_SUBJECT_SOURCE ? &package->source_ns : &package->compile_ns) +=
                cell->self_ns;
        if (kind == JLT_SUBJECT_INSTANCE &&
            (cell == cells->items || cell[-1].subject != cell->subject)) {
            package->instances++;
            package->comes_with_julia |= jlt_comes_with_julia(view, cell->subject);
        }
    }
    return true;
}

static uint64_t key_of(const jlt_package *package, jlt_order order) {
    return order == JLT_ORDER_COUNT   ? package->instances
           : order == JLT_ORDER_TOTAL ? jlt_package_import_ns(package)
                                      : package->self_ns;
}

static int costliest_first(const void *a, const void *b, void *order) {
    uint64_t x = key_of(a, *(jlt_order *)order), y = key_of(b, *(jlt_order *)order);
    return x != y ? (x < y) - (x > y)
                  : strcmp(((const jlt_package *)a)->name, ((const jlt_package *)b)->name);
}

bool jlt_packages_find(const jlt_view *view, jlt_order order, jlt_packages *packages) {
    jlt_map by_name = {0};
    jlt_buffer list = {.failed = !add_up(view, &by_name)};
    for (const jlt_package *each = jlt_map_first(&by_name); each; each = jlt_map_next(each))
        jlt_put_bytes(&list, each, sizeof *each);
    jlt_map_clear(&by_name);
    *packages = (jlt_packages){JLT_ITEMS(list, jlt_package), JLT_ITEM_COUNT(list, jlt_package)};
    if (packages->count)
        qsort_r(packages->items, packages->count, sizeof *packages->items, costliest_first, &order);
    return !list.failed;
}

static const jlt_column columns[] = {
    {"self_ns", "     self"},   {"share", "share"},      {"import_ns", NULL},
    {"require_ns", NULL},       {"image_ns", "image"},   {"verify_ns", "verify"},
    {"init_ns", "__init__"},    {"source_ns", "source"}, {"compile_ns", "compile"},
    {"instances", "instances"}, {NULL, "Top packages"},  {"package", NULL}};
enum { COLUMNS = sizeof columns / sizeof *columns, INSTANCES = 9 };

static void add_row(jlt_grid *grid, const jlt_package *package, const char *label,
                    uint64_t whole_ns) {
    const uint64_t parts[] = {jlt_package_import_ns(package),
                              package->require_ns,
                              package->image_ns,
                              package->verify_ns,
                              package->init_ns,
                              package->source_ns,
                              package->compile_ns};
    jlt_grid_time(grid, package->self_ns);
    jlt_grid_share(grid, package->self_ns, whole_ns);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (parts[i])
            jlt_grid_time(grid, parts[i]);
        else
            jlt_grid_number(grid, "", "0");
    if (package->instances)
        jlt_grid_count(grid, package->instances);
    else
        jlt_grid_number(grid, "", "0");
    jlt_grid_text(grid, label);
    jlt_grid_text(grid, package->name);
}

static void add_package(jlt_package *sum, const jlt_package *part) {
    sum->self_ns += part->self_ns;
    sum->require_ns += part->require_ns;
    sum->source_ns += part->source_ns;
    sum->compile_ns += part->compile_ns;
    sum->image_ns += part->image_ns;
    sum->verify_ns += part->verify_ns;
    sum->init_ns += part->init_ns;
    sum->instances += part->instances;
}

jlt_grid *jlt_packages_grid(const jlt_view *view, const jlt_packages *packages, size_t top) {
    uint64_t whole_ns = view->rollup.whole_ns;
    jlt_grid *grid = jlt_grid_create(columns, COLUMNS);
    jlt_package rest = {.name = "[other]"};
    jlt_package outside = {.name = "[outside]", .self_ns = view->rollup.matched_ns};
    for (size_t i = 0; i < packages->count; i++) {
        const jlt_package *package = &packages->items[i];
        outside.self_ns -= package->self_ns;
        if (i < top)
            add_row(grid, package, package->name, whole_ns);
        else
            add_package(&rest, package);
    }
    if (packages->count > top) {
        char label[64];
        snprintf(label, sizeof label, "other (%s more)",
                 jlt_figure_count(packages->count - top).text);
        add_row(grid, &rest, label, whole_ns);
    }
    if (packages->count && outside.self_ns)
        add_row(grid, &outside, "outside packages", whole_ns);
    jlt_grid_spare(grid, INSTANCES);
    return grid;
}
