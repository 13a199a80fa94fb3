/* Loading pages in Firefox. */
#ifndef TEST_EXPORT_FIREFOX_H
#define TEST_EXPORT_FIREFOX_H

/* At `address`, the first match of `selector` is drawn and holds `text`. No field has a ' in it. */
typedef struct firefox_view {
    const char *page, *address, *selector, *text;
} firefox_view;

/* One Firefox checks all views, up to an empty one. An error in a page fails the test too. */
void assert_firefox_shows(const firefox_view *views);
#define ASSERT_FIREFOX_SHOWS(...) assert_firefox_shows((const firefox_view[]){__VA_ARGS__, {0}})

#endif
