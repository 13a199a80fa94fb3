/* The links between the pages of the manual. */
#include "support/test.h"

#define LINKS "python3 '" TEST_SOURCE_DIR "/test/packaging/links.py' "

static test_result check_links(const char *folder, const char *pages) {
    test_need_program("python3");
    test_need_program("cmark-gfm");
    return test_run("cd '%s' && " LINKS "%s", folder, pages);
}

TEST(each_link_in_the_manual_leads_to_a_file_and_a_heading) {
    test_result result = check_links(TEST_SOURCE_DIR, "README.md CHANGELOG.md docs/*.md");
    ck_assert_msg(result.status == 0, "%s%s", result.out, result.err);
}

TEST(a_missing_file_heading_or_image_is_named) {
    test_output("mkdir docs");
    test_write_file("docs/b.md", "# A slow `using`, v1.2\n"
                                 "## Same\n"
                                 "## Same\n"
                                 "```\n# Code\n```\n"
                                 "[good](../a.md) [good](#same-1) [bad](#same-2)\n");
    test_write_file("a.md", "[good](docs/b.md#a-slow-using-v12) `[code](none.md)`\n"
                            "[elsewhere](https://example.org/none.md)\n"
                            "[bad](docs/b.md#code) [bad](b.md) <img src=\"a.png\">\n");
    test_result result = check_links(".", "a.md docs/b.md");
    ck_assert_str_eq(result.out, "a.md: docs/b.md#code: no such heading\n"
                                 "a.md: b.md: no such file\n"
                                 "a.md: a.png: no such file\n"
                                 "docs/b.md: #same-2: no such heading\n");
    ck_assert_int_eq(result.status, 1);
}
