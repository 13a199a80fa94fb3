/* Only the structure of the JSON counts: not its blanks, nor text that looks like an event. */
#include "import/importing.h"

static const char *const details[][2] = {
    {"Box<int>", "Box<int>"}, {"a\\\\", "a\\"},   {"say\\\"}", "say\"}"},
    {"\\u0066", "f"},         {"größe", "größe"}, {"{lambda()#1}", "{lambda()#1}"},
};

/* The event also holds objects of no meaning, with the keys of an event and of its arguments. */
LOOP_TEST(a_detail_is_decoded_and_taken_only_from_args, 2 * COUNT_OF(details)) {
    const char *const *detail = details[_i / 2];
    test_write_file("t.json",
                    test_format("[{\"pid\":7,\"tid\":7,\"ts\":1,\"ph\":\"X\",\"dur\":3,"
                                "\"name\":\"InstantiateClass\",\"args\":{%s\"detail\":\"%s\"},"
                                "\"x\":{\"pid\":7,\"tid\":70,\"y\":{\"detail\":\"not one\"}}},"
                                "{\"pid\":7,\"tid\":7,\"ph\":\"X\",\"ts\":0,\"dur\":9,"
                                "\"name\":\"ExecuteCompiler\"}]",
                                _i % 2 ? "\n " : "", detail[0]));
    jlt_dataset *dataset = import_path("t.json");
    ck_assert_uint_eq(jlt_snapshot_select(&dataset->figures, detail[1], NULL, NULL)->self_ns, 3000);
    ck_assert_uint_eq(import_self_time(dataset), 9000);
    jlt_dataset_free(dataset);
}
END_TEST

static const char *const damage[] = {
    "{\"pid\":0,\"tid\":0,}",           "{\"a{\"pid\":0,\"tid\":0,\"\":1}",
    "{\"args\":{\"detail\":\"a\nb\"}}", "{\"args\":{\"detail\":\"a\"5}}",
    "{\"args\":{\"detail\":\"a\\q\"}}", "{\"args\":{\"detail\":\"{\"detail\":\"a\"}}",
};

LOOP_TEST(bad_syntax_in_an_event_is_found, COUNT_OF(damage)) {
    test_write_file("t.json", test_format("{\"traceEvents\":[%s,{\"ph\":\"X\",\"ts\":0,\"dur\":9,"
                                          "\"name\":\"ExecuteCompiler\"}]}",
                                          damage[_i]));
    test_assert_contains(import_error("t.json"), "damaged at offset");
}
END_TEST
