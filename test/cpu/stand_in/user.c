/* libclang-cpp.so or libjulia-codegen.so: each host's calls into LLVM. */
#include "llvm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static module unit = {"unit", "_Z6squarei"};
static callbacks all;

static void print(string returned) {
    puts(returned.text);
    free(returned.text);
}

static string make_detail(void *closure) {
    return make_string(closure);
}

static void work_as_clang(void) {
    static char detail[] = "twice<int>";
    if (trace_instance()) {
        trace_begin("InstantiateFunction", strlen("InstantiateFunction"), make_detail, detail);
        trace_end();
    }
    printf("%d deleted\n", strings_deleted);
    register_callbacks(NULL, &all, NULL);
}

static void work_as_lld(void) {
    init_callbacks(&all);
    void *const *volatile vtable = analysis_vtable + 2;
    analysis self = {vtable, &all};
    print(((run_analysis *)self.vtable[2])(&self, &unit, "lld"));
}

/* It has next to nothing else of 1.12, so most hooks must find that they cannot be installed. */
int jl_ver_major(void) {
    return 1;
}

int jl_ver_minor(void) {
    return 12;
}

const char *jl_ver_string(void) {
    return "1.12.0";
}

int jl_is_initialized(void) {
    return 1;
}

/* The preloaded stub comes before this. */
void jl_init_codegen(void) {
    puts("started");
}

void work_as(const char *program) {
    if (strcmp(program, "clang") == 0) {
        work_as_clang();
    } else if (strcmp(program, "lld") == 0) {
        work_as_lld();
    } else {
        jl_init_codegen();
        register_callbacks(NULL, &all, NULL);
    }
    run_pass(&all, "SROAPass", &unit);
    if (strcmp(program, "julia") == 0)
        print(compile("the JIT", &unit));
}
