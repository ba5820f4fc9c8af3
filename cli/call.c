/* `levi call`: one tool, through the gate, with a page opened headless. */
#include "capabilities/gate.h"
#include "capabilities/notice.h"
#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "capabilities/toolsets.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/store/journal.h"
#include "core/store/peers.h"

struct reply {
    bool done, refused;
    char *answer;
};

static void answered(void *context, const char *answer, bool refused)
{
    *(struct reply *)context = (struct reply){true, refused, xstrdup(answer)};
}

/* A service's failure is a notice and may be the answer too, so notices wait for that. */
static cJSON *notices;

static void keep_notice(const char *text)
{
    json_push(notices, json_string(text));
}

static void print_notices(const struct reply *reply)
{
    JSON_EACH (notice, notices) {
        const char *cause = strstr(notice->valuestring, "\": ");
        if (!reply->refused || !cause || !strstr(reply->answer, cause + 3))
            output_note("levi: %s", notice->valuestring);
    }
    notice_with(NULL);
    cJSON_Delete(notices);
}

/* Calls share one set of drafts, so they take turns. */
static bool take_up_drafts(struct error *err)
{
    if (!peers_take_turn(JOURNAL_CALL, err))
        return false;
    docs_refresh();
    journal_own(JOURNAL_CALL);
    drafts_recover();
    return true;
}

enum status command_discard(const struct arguments *arguments)
{
    struct error err;
    const struct doctype *type = doctype_find(arguments->words[0], &err);
    if (!type)
        return output_error(STATUS_USAGE, "%s", err.text);
    struct doc *doc = take_up_drafts(&err) ? doc_find(type, arguments->words[1], &err) : NULL;
    if (doc)
        draft_discard(doc);
    return doc && journal_flush(&err) ? STATUS_OK : output_error(STATUS_FAILED, "%s", err.text);
}

/* With no name, the page opens on its first document. */
static bool open_page(const struct doctype *type, const char *name, struct error *err)
{
    if (!take_up_drafts(err))
        return false;
    struct doc *doc = name ? doc_find(type, name, err) : NULL;
    if (name && !doc)
        return false;
    if (doc)
        selection_set(doc);
    scope_open(toolsets_scope_of(type));
    return true;
}

/* Leaves *type NULL when no option opens a page. */
static bool find_page(const struct arguments *arguments, const struct doctype **type,
                      const char **name, struct error *err)
{
    const char *page = arguments->page;
    if (!!arguments->persona + !!arguments->map + !!page > 1)
        return fail(err, "give only one of --persona, --map and --page");
    *type = arguments->map ? map_type : arguments->persona ? persona_type : NULL;
    *name = arguments->map ? arguments->map : arguments->persona;
    if (!page)
        return true;
    AUTO_FREE char *noun = xstrndup(page, strcspn(page, "/"));
    *name = strchr(page, '/') ? strchr(page, '/') + 1 : NULL;
    *type = doctype_find(noun, err);
    return *type || fail_in(err, "--page takes TYPE/NAME");
}

static void print_answer(const struct reply *reply, bool as_json)
{
    AUTO_JSON cJSON *result = reply->refused ? json_object() : json_parse(reply->answer, NULL);
    if (reply->refused) {
        json_set_bool(result, "ok", false);
        json_set_text(result, "message", reply->answer);
        output_note("%s", reply->answer);
        if (text_starts(reply->answer, NOT_DONE "there is no tool") && !strchr(reply->answer, '?'))
            output_note("`levi help tools` lists the built-in ones.");
    }
    const char *message = json_text(result, "message");
    if (result && (as_json || !message || json_get(result, "data"))) {
        output_json(result);
    } else if (!reply->refused) {
        output_format("%s\n", message ? message : reply->answer);
        JSON_EACH (warning, json_get(result, "warnings"))
            output_note("warning: %s", cJSON_GetStringValue(warning));
    }
}

enum status command_call(const struct arguments *arguments)
{
    struct error err;
    const struct doctype *type;
    const char *name;
    if (!find_page(arguments, &type, &name, &err))
        return output_error(STATUS_USAGE, "%s", err.text);
    struct caller caller = {.view = VIEW_DRAFTS, .sees_pages = true};
    consent_for(&caller, arguments);
    if ((type && !open_page(type, name, &err)) ||
        (arguments->project &&
         !(caller.view.project = doc_find(project_type, arguments->project, &err))) ||
        (arguments->as && !(caller.persona = doc_find(persona_type, arguments->as, &err))))
        return output_error(STATUS_FAILED, "%s", err.text);

    AUTO_BUF struct buf tool = {0};
    AUTO_BUF struct buf json = {0};
    text_adopt(&tool, arguments->words[0], strlen(arguments->words[0]));
    if (arguments->count > 1)
        text_adopt(&json, arguments->words[1], strlen(arguments->words[1]));
    route_name_keys();
    struct reply reply = {0};
    notices = json_array();
    notice_with(keep_notice);
    gate_call(&caller, 0, buf_text(&tool), buf_text(&json), answered, &reply);
    loop_run(&reply.done);
    caller_forget(&caller);
    print_notices(&reply);

    /* An edit that was not kept must not be reported as made. */
    bool kept = journal_flush(&err);
    if (kept)
        print_answer(&reply, arguments->json);
    else
        output_error(STATUS_FAILED, "%s", err.text);
    free(reply.answer);
    return kept && !reply.refused ? STATUS_OK : STATUS_FAILED;
}
