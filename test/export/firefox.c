#include "export/firefox.h"

#include "export/fixture.h"

void assert_firefox_shows(const firefox_view *views) {
    test_need_program("firefox-esr");
    const char *arguments = "";
    for (const firefox_view *view = views; view->page; view++)
        arguments = test_format("%s '%s' '%s' '%s' '%s'", arguments, view->page, view->address,
                                view->selector, view->text);
    test_output("%s", browser_command("firefox.js", arguments));
}

TIMING_TEST(firefox_draws_a_page_past_the_limits_on_cells_and_frames) {
    record_past_page_limits();
    test_output(EXPORT "html -o t.html t.jlt");
    ASSERT_FIREFOX_SHOWS({"t.html", "", "#caveats", "light cells only"},
                         {"t.html", "#heat-page=2", "#heat tbody th", "f(T3985)"},
                         {"t.html", "#flame-zoom=f(T3999)", "#flame [tabindex=\"0\"]", "f(T3999)"});
}
