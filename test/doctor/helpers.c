#include "doctor/doctor.h"

#include <stdlib.h>
#include <unistd.h>

void link_program(const char *program, const char *link) {
    test_need_program(program);
    /* The folder of ccache's links may be first on the path. */
    test_output("mkdir -p bin more && ln -s \"$(PATH=/usr/bin:$PATH command -v '%s')\" '%s'",
                program, link);
}

void write_script(const char *path, const char *body) {
    char here[4096];
    ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    test_output("mkdir -p bin more");
    test_write_file(path, test_format("#!/bin/sh\nPATH='/usr/bin:%s' HERE='%s'\n%s\n",
                                      getenv("PATH"), here, body));
    test_output("chmod +x '%s'", path);
}

char *unwrap(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool is_space = *from == ' ' || (*from == '\n' && from[1] == ' ');
        if (!is_space || (to > text && to[-1] != ' '))
            *to++ = (char)(is_space ? ' ' : *from);
    }
    *to = '\0';
    return text;
}
