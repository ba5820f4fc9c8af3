#include "capabilities/admission.h"

#include "capabilities/gate.h"
#include "capabilities/guards.h"
#include "capabilities/policy.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/json_size.h"
#include "core/store/backlog.h"
#include "core/tools/functioncall.h"

struct parsing {
    struct call *call; /* NULL once it has ended */
    char *text;
    cJSON *json;
};

static cJSON *parse_arguments(const char *text, struct error *err)
{
    return !json_size_check(text, strlen(text), err) ? NULL
           : text_blank(text)                        ? json_object()
                                                     : json_parse(text, err);
}

static void parse(void *context)
{
    struct parsing *parsing = context;
    parsing->json = parse_arguments(parsing->text, &(struct error){""});
    free(parsing->text);
}

static void parsed(void *context)
{
    AUTO_FREE struct parsing *parsing = context;
    if (!parsing->call) {
        cJSON_Delete(parsing->json);
        return;
    }
    parsing->call->given = parsing->json;
    parsing->call->parsing = NULL;
}

void admission_read_ahead(struct call *call)
{
    call->parsing = xmalloc(sizeof *call->parsing);
    *call->parsing = (struct parsing){call, xstrdup(call->argument_text)};
    backlog_post(parse, parsed, call->parsing, SIZE_MAX);
}

void admission_leave(struct call *call)
{
    if (call->parsing)
        call->parsing->call = NULL;
    cJSON_Delete(call->given);
}

static bool arguments_fit(const struct call *call, const struct tool *tool, struct error *err)
{
    AUTO_JSON cJSON *schema = tool_parameters(tool);
    return schema_check(schema, call->arguments, "", NULL, err) &&
           (cJSON_IsObject(call->arguments) || fail(err, "they must be a JSON object"));
}

/* `named` is the tool that was asked for, which may stand for the one that runs. */
static bool check_arguments(struct call *call, const struct tool *named, struct error *err)
{
    cJSON_Delete(call->arguments);
    call->arguments =
        call->given ? json_copy(call->given) : parse_arguments(call->argument_text, err);
    bool fit = call->arguments && arguments_fit(call, named, err);
    if (fit && tool_ref(named)) {
        const cJSON *own = json_get(tool_declaration(named), "parameters");
        fit = !own || functioncall_offers(own, tool_pinned(named), call->arguments, err);
        JSON_EACH (pinned, tool_pinned(named))
            json_set(call->arguments, pinned->string, json_copy(pinned));
        fit = fit && arguments_fit(call, call->tool, err);
    }
    return fit || fail_in(err, GATE_BAD_ARGUMENTS " and call %s again", named->name);
}

static bool find_document(struct call *call, struct error *err)
{
    if (!call->tool->set || !call->tool->set->edits)
        return true;
    const struct doctype *type = *call->tool->set->edits;
    struct doc **seen = &call->caller->seen[type - doctypes];
    if (call->doc)
        return doc_exists(call->doc) || fail(err, "the %s was deleted meanwhile", type->name);
    call->doc = selection_get(type);
    if (!call->doc)
        return fail(err, "there is no %s; only the operator can create one", type->name);
    if (call->tool->executor->edits && caller_is_agent(call->caller) && *seen && *seen != call->doc)
        return fail(err,
                    "you were on %s \"%s\", but \"%s\" is selected now; select the one you "
                    "mean and read it, then try again",
                    type->name, (*seen)->name, call->doc->name);
    return true;
}

const struct tool *admission_tool(const struct call *call, struct error *err)
{
    /* A process without a socket hears of no save, and a restriction must bind at once. */
    docs_refresh();
    if (call->unlisted)
        return call->unlisted;
    AUTO_POLICY struct policy policy = policy_of(call->caller);
    return policy_find(&policy, call->name, err);
}

/* In a project it names the run, so that it cannot outlast it. */
static char *allowance_for(const struct call *call, const struct tool *named)
{
    const char *shared = named->doc ? NULL : call->tool->executor->allowance;
    return xformat("%s%s %lu %lu %lld", shared ? "*" : "", shared ? shared : named->name,
                   named->doc ? named->doc->version : 0,
                   call->tool->doc ? call->tool->doc->version : 0,
                   call->caller->view.project ? (long long)call->run : 0);
}

bool admission_check(struct call *call, struct error *err)
{
    const struct tool *named = admission_tool(call, err);
    if (!named)
        return false;
    const struct tool *target = tool_target(named, NULL);
    tool_free(call->tool);
    call->tool = tool_copy(target ? target : named);
    if (!check_arguments(call, named, err) || !find_document(call, err))
        return false;
    free(call->allowance);
    call->allowance = allowance_for(call, named);
    call->consequence = tool_consequence(named);
    bool raised = target && call->consequence > tool_consequence(target);
    call->least = raised ? call->consequence : ROUTINE;
    hold_free(&call->hold);
    return !call->tool->executor->weigh || call->tool->executor->weigh(call, err);
}

void admission_conclude(struct call *call)
{
    enum consequence least = guards_of(call) ? MAX(call->least, CONSEQUENTIAL) : call->least;
    call->consequence = MAX(call->consequence, least);
    if (!call->hold.summary.length)
        buf_format(&call->hold.summary, "call %s", call->tool->name);
}
