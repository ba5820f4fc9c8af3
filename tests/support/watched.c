#include "tests/support/watched.h"

#include <math.h>
#include <signal.h>

#include "tests/support/stub_mcp.h"

void watched_add(struct sandbox *box, const char *name, const char *metric, const char *op,
                 double threshold, const char *more)
{
    const char *yaml =
        sandbox_format(box, "type: watch\nname: %s\nmetric: %s\nop: '%s'\nthreshold: %g\n%s", name,
                       metric, op, threshold, more);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

static cJSON *read_row(struct sandbox *box, const char *list, const char *name)
{
    struct program *program =
        program_wait(program_start(box, NULL, box->levi, WORDS("watches", "--json")));
    AUTO_JSON cJSON *report = json_parse(program->out, NULL);
    return json_copy(json_find_by(json_get(report, list), "name", name));
}

const char *(expect_metric)(struct sandbox *box, const char *metric, double least, double most)
{
    for (int64_t since = 0;;) {
        AUTO_JSON cJSON *row = read_row(box, "metrics", metric);
        AUTO_FREE char *behind = json_print(json_get(row, "behind"));
        double value = json_number(row, "value", NAN);
        if (value >= least && value <= most)
            return sandbox_format(box, "%s", behind);
        if (!check_patient(&since))
            check_fail("%s is %g %s, not from %g to %g", metric, value, behind, least, most);
    }
}

void(expect_colour)(struct sandbox *box, const char *watch, const char *colour)
{
    for (int64_t since = 0;;) {
        AUTO_JSON cJSON *row = read_row(box, "watches", watch);
        if (text_same(json_text(row, "colour"), colour))
            return;
        if (!check_patient(&since))
            check_fail("%s is %s, not %s", watch, json_text_or(row, "colour", "missing"), colour);
    }
}

void(watched_kill_stub)(struct sandbox *box, int start)
{
    for (int64_t since = 0;;) {
        const char *at = stub_log(box);
        for (int i = 0; at && i < start; i++)
            at = (at = strstr(at, "started ")) ? at + strlen("started ") : NULL;
        if (at && strstr(at, "tools/list")) {
            check_system(kill((pid_t)strtol(at, NULL, 10), SIGKILL) == 0, "kill");
            return;
        }
        if (!check_patient(&since))
            check_fail("the stub was not started %d times:\n%s", start, stub_log(box));
    }
}
