/* The JSON Schema Test Suite: no good value is refused, and no bad one fits a checkable schema. */
#include <glob.h>

#include "core/base/file.h"
#include "core/docs/schema.h"
#include "tests/support/check.h"

/* So that refusing everything is no way to pass. */
enum { FEWEST_JUDGED = 1213 };

static size_t judge_file(const char *path)
{
    AUTO_BUF struct buf text = {0};
    struct error err;
    cr_assert(file_read(path, 1 << 20, &text, &err), "%s: %s", path, err.text);
    AUTO_JSON cJSON *groups = json_parse(buf_text(&text), &err);
    cr_assert(groups, "%s: %s", path, err.text);
    size_t judged = 0;
    JSON_EACH (group, groups) {
        const cJSON *schema = json_get(group, "schema");
        bool checkable = schema_is_checkable(schema, NULL);
        JSON_EACH (test, json_get(group, "tests")) {
            bool fits = schema_check(schema, json_get(test, "data"), "", NULL, &err);
            if (!checkable && !json_true(test, "valid"))
                continue;
            cr_expect_eq(fits, json_true(test, "valid"), "%s: %s: %s: %s", path,
                         json_text(group, "description"), json_text(test, "description"),
                         fits ? "it passed" : err.text);
            judged += checkable;
        }
    }
    return judged;
}

Test(json_schema, every_case_is_refused_or_judged_rightly)
{
    const char *shared = getenv("SHARED") ? getenv("SHARED") : "../shared";
    AUTO_FREE char *pattern = xformat("%s/corpus/json-schema/*.json", shared);
    glob_t found;
    cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "there is no %s", pattern);
    size_t judged = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        judged += judge_file(found.gl_pathv[i]);
    globfree(&found);
    cr_assert_geq(judged, FEWEST_JUDGED, "only %zu cases were judged", judged);
}
