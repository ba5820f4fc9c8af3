/* `levi holds`: listing, showing and answering the holds that wait in the store. */
#include "capabilities/guards.h"
#include "capabilities/holds/shown.h"
#include "capabilities/holds/stored.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/runs/runs.h"

#define WHERE "with `levi holds`"

static char *time_left(const cJSON *hold)
{
    struct buf left = {0};
    runs_put_ms(&left, MAX(json_long(hold, "expires", 0) - loop_wall(), 0));
    return buf_take(&left);
}

static void print_row(const cJSON *hold)
{
    const cJSON *shown = json_get(hold, "shown");
    AUTO_FREE char *left = time_left(hold);
    AUTO_FREE char *asker = shown_asker(shown);
    AUTO_FREE char *summary = run_title(json_text_or(shown, "summary", ""));
    const char *care = shown_is_grave(shown) ? " (grave)" : shown_guards(shown) ? " (guarded)" : "";
    output_format("%-5ld %7s left  %s wants to %s%s\n", json_long(hold, "id", 0), left, asker,
                  summary, care);
}

static enum status list(bool json)
{
    struct stored_holds holds = {0};
    stored_list(&holds);
    AUTO_JSON cJSON *all = json_array();
    VEC_EACH (waiting, holds) {
        AUTO_JSON cJSON *hold = stored_read(waiting->id, NULL);
        if (hold && json)
            json_push(all, json_copy(hold));
        else if (hold)
            print_row(hold);
    }
    if (json)
        output_json(all);
    else
        output_note(holds.count ? "`levi holds ID` shows one; add yes or no to answer it."
                                : "Nothing waits.");
    VEC_FREE(holds);
    return STATUS_OK;
}

static enum status show(const cJSON *hold, bool json)
{
    AUTO_FREE char *description = consent_describe(json_get(hold, "shown"));
    AUTO_FREE char *left = time_left(hold);
    if (json)
        output_json(hold);
    else
        output_format("%s\nIt expires in %s.\n", description, left);
    return STATUS_OK;
}

static bool vouch(void *hold, const char *code, struct error *err)
{
    return stored_vouch(hold, code, err);
}

/* What needs more than a yes is put to a person. If they back out, it goes on waiting. */
static bool may_agree(cJSON *hold, const char *allow, struct error *err)
{
    const cJSON *shown = json_get(hold, "shown");
    unsigned allowed = 0;
    guards_parse(allow ? allow : "", &allowed, NULL);
    unsigned left = shown_guards(shown) & ~allowed;
    bool grave = shown_is_grave(shown);
    if (!left && !grave)
        return true;
    if (!output_can_ask()) {
        unsigned guard = guard_foremost(left);
        const char *word = grave ? NULL : guard_word(guard);
        return fail(err, "a yes alone does not cover %s; answer on a terminal or in the HUD%s%s",
                    grave ? "a grave call" : guard_meaning(guard), word ? ", or pass --allow " : "",
                    word ? word : "");
    }
    AUTO_FREE char *description = consent_describe(shown);
    output_note("%s", description);
    AUTO_BUF struct buf why = {0};
    return ((!grave || consent_take_code(vouch, hold, &why)) &&
            output_ask("Allow it? [y/N] ", NULL)) ||
           fail(err, "%s%sit still waits", buf_text(&why), why.length ? "; " : "");
}

static enum status answer(cJSON *hold, bool yes, const struct arguments *arguments)
{
    AUTO_BUF struct buf reason = {0};
    for (size_t i = 2; i < arguments->count; i++) {
        buf_put(&reason, i > 2 ? " " : "");
        text_adopt(&reason, arguments->words[i], strlen(arguments->words[i]));
    }
    struct error err;
    if ((yes && !may_agree(hold, arguments->allow, &err)) ||
        !stored_answer(hold, yes, reason.data, WHERE, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    json_set_text(hold, "answer", arguments->words[1]);
    if (arguments->json)
        output_json(hold);
    else
        output_format("%s to: %s\n", arguments->words[1],
                      json_text_or(json_get(hold, "shown"), "summary", ""));
    return STATUS_OK;
}

enum status command_holds(const struct arguments *arguments)
{
    if (!arguments->count)
        return list(arguments->json);
    char *end;
    int64_t id = strtoll(arguments->words[0], &end, 10);
    const char *word = arguments->count > 1 ? arguments->words[1] : NULL;
    bool yes = text_same(word, "yes") && arguments->count == 2;
    if (*end || id < 1 || (word && !yes && !text_same(word, "no")))
        return output_error(STATUS_USAGE, "give a hold's number, then yes, or no and any reason");
    struct error err;
    AUTO_JSON cJSON *hold = stored_read(id, &err);
    if (!hold)
        return output_error(STATUS_FAILED, "%s", err.text);
    return word ? answer(hold, yes, arguments) : show(hold, arguments->json);
}
