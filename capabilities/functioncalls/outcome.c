#include "capabilities/functioncalls/outcome.h"

#include "capabilities/functioncalls/aside.h"
#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/providers/secrets.h"

enum { EXCERPT = 2000 };

static cJSON *structure_of(const struct buf *text)
{
    const char *start = buf_text(text) + strspn(buf_text(text), " \t\r\n");
    bool likely = strspn(start, "{[") && json_size_check(text->data, text->length, NULL);
    return likely ? json_parse(start, NULL) : NULL;
}

static bool add_answer(struct aside *aside, struct error *err)
{
    cJSON *tree = json_true(aside->result, "truncated") ? NULL : structure_of(&aside->bytes);
    if (!json_set(aside->result, "json", tree))
        json_set_text(aside->result, "text", buf_text(&aside->bytes));
    return true;
}

void outcome_answer(struct call *call, struct buf *text, bool cut)
{
    /* Before it is escaped as JSON, which would change a key that has a quote in it. */
    secrets_scrub(text);
    if (cut)
        json_set_bool(call->result, "truncated", true);
    aside_run(call, add_answer, text);
}

char *outcome_excerpt(struct buf *text, enum keep keep)
{
    /* Printed afresh, JSON is shorter, and loses the escapes that could disguise a key. */
    AUTO_JSON cJSON *tree = structure_of(text);
    AUTO_FREE char *compact = json_print(tree);
    if (tree)
        buf_splice(text, 0, text->length, compact, strlen(compact));
    /* Before the cut, since half of a key would not be recognised. */
    secrets_scrub(text);
    AUTO_FREE char *whole = text_trimmed(buf_text(text));
    size_t length = strlen(whole);
    if (length <= EXCERPT)
        return xstrdup(whole);
    return keep == KEEP_START ? xformat("%.*s...", (int)text_fit(whole, EXCERPT), whole)
                              : xformat("...%s", whole + text_fit(whole, length - EXCERPT));
}
