#include "hooks/julia/perf_names.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/functions.h"
#include "hooks/julia/host.h"
#include "jl_timing/bytes.h"
#include "jl_timing/guest.h"
#include "jl_timing/names.h"
#include "jl_timing/perf_format.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static char *_Atomic path; /* NULL without a dump, and after a failure */

/* LLVM makes up a folder for each dump. The mapping that shows it to perf shows it to us. */
static void find_dump(void) {
    FILE *maps = getenv("ENABLE_JITPROFILING") ? fopen("/proc/self/maps", "re") : NULL;
    if (!maps)
        return;
    char ending[32], *line = NULL, *found;
    snprintf(ending, sizeof ending, "/jit-%d.dump\n", (int)getpid());
    for (size_t room = 0; !path && getline(&line, &room, maps) > 0;) {
        const char *file = strstr(line, ending) ? strchr(line, '/') : NULL;
        if (file && asprintf(&found, "%.*s" JLT_DUMP_NAMES, (int)strlen(file) - 1, file) >= 0)
            path = found;
    }
    free(line);
    fclose(maps);
}

/* One write, so that the modules of two threads cannot mix. Returns 0 or an errno value. */
static int append(const char *to, const jlt_buffer *pairs) {
    JLT_QUIET_IO();
    int fd = open(to, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return errno;
    ssize_t written = write(fd, pairs->data, pairs->size);
    int error = written < 0 ? errno : (size_t)written < pairs->size ? ENOSPC : 0;
    close(fd);
    return error;
}

static void write_pairs(const char *to, LLVMModuleRef module) {
    FRAMES_OWN_COST(names);
    jlt_buffer pairs = {0};
    for (LLVMValueRef each = function_first(module); each; each = function_next(each)) {
        const function_facts *facts = function_get(each);
        if (!facts)
            continue;
        jlt_put_string(&pairs, function_name(each));
        jlt_put_string(&pairs, jlt_subject_name(facts->subject)->subject.instance);
    }
    int error = pairs.failed ? ENOMEM : append(to, &pairs);
    free(pairs.data);
    if (!error)
        return;
    path = NULL;
    host_note("Not covered: the run time of some instances. Cannot write %s: %s.", to,
              strerror(error));
}

void perf_names_add(LLVMModuleRef module) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&once, find_dump);
    const char *to = path;
    if (to)
        write_pairs(to, module);
    errno = saved_errno;
}
