#include "tests/support/check.h"

#include <criterion/hooks.h>
#include <criterion/internal/ordered-set.h>
#include <errno.h>

#include "core/loop/loop.h"

enum { LONGEST_MESSAGE = 64 << 10, LONGEST_TEST_S = 300 };

static const char *caller_file = "a helper";
static int caller_line;
static bool failed;

/* Ends a test that hangs. Criterion's --timeout only shortens limits that are already set. */
ReportHook(PRE_ALL)(struct criterion_test_set *tests)
{
    FOREACH_SET (struct criterion_suite_set *suite, tests->suites) {
        if (!suite->tests)
            continue;
        FOREACH_SET (struct criterion_test *test, suite->tests)
            if (test->data->timeout == 0)
                test->data->timeout = LONGEST_TEST_S;
    }
}

/* A failure jumps past every clean-up, and the report of those leaks would bury its message. */
int lsan_is_off(void) __asm__("__lsan_is_turned_off");
int lsan_is_off(void)
{
    return failed;
}

void check_line(const char *file, int line)
{
    caller_file = file;
    caller_line = line;
}

void check_fail(const char *format, ...)
{
    failed = true;
    struct buf message = {0}, shown = {0};
    BUF_ARGUMENTS(&message, format);
    text_harmless(&shown, message.data, text_fit(message.data, LONGEST_MESSAGE));
    cr_assert_fail("%s:%d: %s", caller_file, caller_line, buf_text(&shown));
    abort();
}

void check_system(bool worked, const char *what)
{
    if (!worked)
        check_fail("%s: %s", what, strerror(errno));
}

bool check_patient(int64_t *since)
{
    if (!*since)
        *since = loop_now();
    poll(NULL, 0, 2);
    return loop_now() - *since < PATIENCE_MS;
}

/* The parentheses round a helper's name keep its macro from expanding. */
void(expect_same)(const char *text, const char *wanted)
{
    if (!text_same(text, wanted))
        check_fail("expected\n%s\nbut got\n%s", wanted, text ? text : "NULL");
}

void(expect_contains)(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        check_fail("expected \"%s\" in\n%s", part, text ? text : "NULL");
}

void(expect_lacks)(const char *text, const char *part)
{
    if (!text || strstr(text, part))
        check_fail("expected no \"%s\" in\n%s", part, text ? text : "NULL");
}

void(expect_json)(const cJSON *json, const char *wanted)
{
    struct error err;
    AUTO_JSON cJSON *tree = json_parse(wanted, &err);
    if (!tree)
        check_fail("the expected value is %s", err.text);
    if (!json_equal(json, tree))
        check_fail("expected\n%s\nbut got\n%s", wanted, json ? json_print(json) : "NULL");
}
