/*
 * import parse FILE...   runs yajl over the files, with no callbacks
 * import read FILE...    reads them into a dataset
 * import memory FILE...  the same, and prints the peak memory in kB
 */
#include "analysis/dataset.h"

#include <err.h>
#include <string.h>
#include <sys/resource.h>
#include <yajl/yajl_parse.h>

static void parse(const char *path) {
    static unsigned char chunk[1 << 16];
    FILE *file = fopen(path, "rbe");
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    if (!file || !parser)
        err(1, "%s", path);
    do {
        size_t size = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file) || yajl_parse(parser, chunk, size) != yajl_status_ok)
            errx(1, "%s: cannot be read as JSON", path);
    } while (!feof(file));
    yajl_free(parser);
    fclose(file);
}

int main(int argc, char **argv) {
    if (argc < 3)
        errx(2, "usage: import parse|read|memory FILE...");
    jlt_dataset *dataset = jlt_dataset_create();
    if (!dataset)
        errx(1, "out of memory");
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[1], "parse") == 0)
            parse(argv[i]);
        else if (!jlt_dataset_add(dataset, argv[i]))
            errx(1, "%s: %s", argv[i], dataset->error);
    }
    if (strcmp(argv[1], "parse") != 0 && dataset->file_count != (size_t)argc - 2)
        errx(1, "only %zu of %d files were read", dataset->file_count, argc - 2);
    struct rusage usage;
    if (strcmp(argv[1], "memory") == 0 && getrusage(RUSAGE_SELF, &usage) == 0)
        printf("%ld\n", usage.ru_maxrss);
    jlt_dataset_free(dataset);
    return 0;
}
