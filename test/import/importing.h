/* What the tests of the importers share. */
#ifndef JLT_TEST_IMPORTING_H
#define JLT_TEST_IMPORTING_H

#include "analysis/dataset.h"
#include "support/test.h"

#define FIXTURES TEST_SOURCE_DIR "/test/import/fixtures/"
#define SAMPLE_PROFILE TEST_SOURCE_DIR "/test/recorder/fixtures/v1.jlt"
#define CSV_OF TEST_JLT " export --format csv -o - "
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Fails the test unless the path can be read. The caller frees the dataset. */
jlt_dataset *import_path(const char *path);

/* The path's rows, as the CSV has them. */
char *import_as_csv(const char *path);

/* The error with which the path is refused. */
char *import_error(const char *path);

uint64_t import_self_time(jlt_dataset *dataset);

#endif
