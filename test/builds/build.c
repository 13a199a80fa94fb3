#include "builds/build.h"

const char *build_clang(int which) {
    static const char *const names[CLANGS] = {"clang++-14", "clang++-16", "clang++-19",
                                              "clang++-22"};
    test_need_program(names[which]);
    return names[which];
}

void build_write_sources(void) {
    test_write_file("inner.h", "struct Inner { int n; };\nint next(int);\n");
    test_write_file("twice.h", "#include \"inner.h\"\n"
                               "template <class T> __attribute__((noinline)) T twice(T x) {\n"
                               "    for (int i = 0; i < next(i); i++) x += x;\n"
                               "    return x;\n"
                               "}\n");
    test_write_file("a.cpp", "#include \"twice.h\"\n"
                             "int next(int i) { static volatile int n; return n + i; }\n"
                             "int main(int n, char **) { return twice(n) + twice(0.5) > 9; }\n");
    test_write_file("main.rs",
                    "#[inline(never)]\n"
                    "fn twice<T: std::ops::Add<Output = T> + Copy>(x: T) -> T { x + x }\n"
                    "fn main() { let n = std::env::args().count();\n"
                    "    println!(\"{} {}\", twice(n), twice(n as f32)); }\n");
}

char *build_sql(const char *query) {
    test_write_file("query", query);
    return test_output(TEST_JLT " query --format csv \"$(cat query)\" p.jlt >rows && "
                                "sed \"1d; s|$PWD/||g\" rows");
}

long build_count(const char *subsystem, const char *zone) {
    return strtol(build_sql(test_format("SELECT total(count) FROM timings WHERE subsystem = '%s' "
                                        "AND zone = '%s'",
                                        subsystem, zone)),
                  NULL, 10);
}

long build_number(const char *command) {
    return strtol(test_run("%s", command).out, NULL, 10);
}
