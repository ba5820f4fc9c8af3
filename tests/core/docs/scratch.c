#include "tests/core/docs/scratch.h"

#include "core/store/db.h"
#include "tests/support/quotes.h"

static struct error err;

struct sandbox *scratch_open(void)
{
    struct sandbox *box = sandbox_open();
    setenv("LEVI_HOME", box->levi_home, true);
    cr_assert(db_open(&err), "%s", err.text);
    return box;
}

void scratch_close(struct sandbox **slot)
{
    db_close();
    sandbox_close(slot);
}

cJSON *scratch_json(const char *text)
{
    AUTO_FREE char *copy = quotes_doubled(text);
    cJSON *json = json_parse(copy, &err);
    if (!json)
        check_fail("%s: %s", text, err.text);
    return json;
}

struct doc *scratch_draft(const struct doctype *type, const char *name, const char *json)
{
    AUTO_JSON cJSON *model = scratch_json(json);
    struct doc *doc = draft_create(type, name, model, &err);
    cr_assert(doc, "%s", err.text);
    return doc;
}

struct doc *scratch_saved(const struct doctype *type, const char *name, const char *json)
{
    struct doc *doc = scratch_draft(type, name, json);
    scratch_save(doc);
    return doc;
}

void scratch_set(struct doc *doc, const char *path, const char *json, enum author by)
{
    cr_assert(draft_set(doc, path, scratch_json(json), by, &err), "%s", err.text);
}

void scratch_save(struct doc *doc)
{
    cr_assert(save_draft(doc, &(struct save){"operator"}, &err), "%s", err.text);
}
