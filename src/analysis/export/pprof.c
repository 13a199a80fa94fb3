/* A gzipped pprof profile. Messages that follow each other merge, so it is written in pieces. */
#include "analysis/export/frames.h"
#include "analysis/export/stacks.h"
#include "pprof.pb-c.h"

#define ZLIB_CONST
#include <zlib.h>

typedef struct writer {
    ProtobufCBuffer buffer;
    FILE *out;
    z_stream zip;
    jlt_buffer pending; /* deflate is slow on a few bytes at a time */
    int64_t strings;
    size_t values; /* in each sample; pprof shows the last by default */
} writer;

enum { CHUNK_BYTES = 64 << 10, MAPPING = 1 };

static void compress_pending(writer *w, int flush) {
    w->zip.next_in = w->pending.data;
    w->zip.avail_in = (uInt)w->pending.size;
    do {
        uint8_t chunk[CHUNK_BYTES];
        w->zip.next_out = chunk;
        w->zip.avail_out = sizeof chunk;
        deflate(&w->zip, flush);
        fwrite(chunk, 1, sizeof chunk - w->zip.avail_out, w->out);
    } while (w->zip.avail_out == 0);
    w->pending.size = 0;
}

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes) {
    writer *w = (writer *)buffer;
    jlt_put_bytes(&w->pending, bytes, size);
    if (w->pending.size >= CHUNK_BYTES)
        compress_pending(w, Z_NO_FLUSH);
}

/* Writes a profile that holds one item in one of its lists. */
#define PUT(w, list, item)                                                                         \
    do {                                                                                           \
        __typeof__(item) item_ = (item);                                                           \
        Pprof__Profile piece_ = PPROF__PROFILE__INIT;                                              \
        piece_.n_##list = 1;                                                                       \
        piece_.list = &item_;                                                                      \
        pprof__profile__pack_to_buffer(&piece_, &(w)->buffer);                                     \
    } while (0)

static int64_t put_string(writer *w, const char *text) {
    PUT(w, strings, (char *)text);
    return w->strings++;
}

static void put_header(writer *w) {
    put_string(w, "");
    for (size_t value = 0; value < w->values; value++) {
        Pprof__Measure measure = PPROF__MEASURE__INIT;
        measure.name_at = put_string(w, jlt_call_measures[value].name);
        measure.unit_at = put_string(w, jlt_call_measures[value].unit);
        PUT(w, measures, &measure);
    }
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = MAPPING;
    mapping.has_functions = mapping.has_files = mapping.has_lines = true;
    PUT(w, mappings, &mapping);
}

/* A frame's number is the id of both its function and its location. */
static void put_frame(writer *w, uint32_t number, const jlt_frame_name *frame) {
    Pprof__Function function = PPROF__FUNCTION__INIT;
    Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
    Pprof__Location location = PPROF__LOCATION__INIT;
    function.id = line.function = location.id = number;
    function.first_line = line.number = frame->line;
    function.name_at = put_string(w, frame->name);
    function.file_at = *frame->file ? put_string(w, frame->file) : 0;
    location.mapping = MAPPING;
    location.n_lines = 1;
    location.lines = &lines;
    PUT(w, functions, &function);
    PUT(w, locations, &location);
}

static void put_sample(writer *w, const jlt_frames *frames, const jlt_call_node *nodes,
                       uint32_t id) {
    uint64_t stack[JLT_CALL_MAX_DEPTH], any = 0;
    int64_t values[JLT_CALL_VALUES];
    for (size_t value = 0; value < w->values; value++) {
        values[value] = (int64_t)nodes[id].values[value];
        any |= nodes[id].values[value];
    }
    if (!any)
        return;
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    for (; id; id = nodes[id].parent)
        stack[sample.n_stack++] = frames->of_node[id];
    sample.stack = stack;
    sample.n_values = w->values;
    sample.values = values;
    PUT(w, samples, &sample);
}

int jlt_pprof_write(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                    FILE *out) {
    enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
    writer w = {.buffer.append = append, .out = out, .values = jlt_call_main_value(dataset) + 1};
    jlt_frames frames;
    bool whole = jlt_frames_collect(&frames, dataset, nodes, count) &&
                 deflateInit2(&w.zip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY) == Z_OK;
    if (whole) {
        put_header(&w);
        JLT_EACH_STRING(dataset->figures.missing, cause) {
            PUT(&w, comments_at, put_string(&w, cause));
        }
        for (uint32_t number = 1; number <= frames.count; number++)
            put_frame(&w, number, &frames.names[number]);
        for (uint32_t id = 1; id < count && !ferror(out); id++)
            put_sample(&w, &frames, nodes, id);
        compress_pending(&w, Z_FINISH);
        deflateEnd(&w.zip);
    }
    jlt_frames_free(&frames);
    free(w.pending.data);
    return whole && !w.pending.failed ? 0 : ENOMEM;
}
