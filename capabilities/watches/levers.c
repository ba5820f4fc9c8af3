#include "capabilities/watches/levers.h"

#include "capabilities/apps/admit.h"
#include "capabilities/config/actions.h"
#include "capabilities/config/config_tools.h"
#include "capabilities/mcp/services.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "core/store/state.h"

/* Ends the author of a revision in which an agent retired something with the lever. */
#define BY_LEVER ", by service.retire"

enum { MOST_PULLS = 50 };

cJSON *levers_for(const char *metric)
{
    cJSON *names = json_array();
    for (const struct executor *lever = lever_tools.executors; lever->name; lever++) {
        const struct tool *tool = tools_find_built_in(lever->name);
        const cJSON *remedies = json_get(tool_declaration(tool), "remedies");
        if (tool_consequence(tool) != GRAVE &&
            (json_find(remedies, metric) || json_find(remedies, "*")))
            json_push(names, json_string(lever->name));
    }
    return names;
}

cJSON *levers_pulled(void)
{
    cJSON *pulls = state_get("pulls");
    return pulls ? pulls : json_array();
}

/* Such as "operator", or "medic, for watch:dormant". */
static char *puller(const struct call *call)
{
    const char *name = caller_name(call->caller);
    AUTO_QUERY struct query query = db_query("SELECT caller FROM runs WHERE id = ? AND caller != ?",
                                             DB_INT(call->run), DB_TEXT(name));
    return db_row(&query) ? xformat("%s, for %s", name, db_text(&query, 0)) : xstrdup(name);
}

/* The gate has the whole record, in the call's run. This is the short list that a monitor shows. */
void levers_journal(const struct call *call)
{
    const cJSON *arguments = call->arguments;
    db_begin(DB_QUICK);
    AUTO_JSON cJSON *pulls = levers_pulled();
    if (json_count(pulls) >= MOST_PULLS)
        json_remove(pulls, json_first(pulls));
    cJSON *pull = json_push(pulls, json_object());
    json_set_number(pull, "time", (double)loop_wall());
    json_set_text(pull, "lever", call->tool->name);
    json_set_text(pull, "subject",
                  json_text_or(arguments, "name", json_text(arguments, "subject")));
    AUTO_FREE char *by = puller(call);
    json_set_text(pull, "by", by);
    json_set_number(pull, "run", (double)call->run);
    state_put("pulls", pulls);
    if (db_commit(NULL))
        peers_poke();
}

static bool pulled(const struct call *call, bool done)
{
    if (done)
        levers_journal(call);
    return done;
}

static const char *verb_of(const struct call *call)
{
    return strchr(call->tool->name, '.') + 1;
}

/* Most levers are one action of the tool `minds` or `services`. */

static const struct executor *tool_behind(const struct call *call)
{
    return (text_starts(call->tool->name, "mind.") ? &minds_tool : &services_tool)->executors;
}

static bool weigh_action(struct call *call, struct error *err)
{
    json_set_text(call->arguments, "action", verb_of(call));
    return tool_behind(call)->weigh(call, err);
}

static bool run_action(struct call *call, struct error *err)
{
    return pulled(call, tool_behind(call)->run(call, err));
}

static bool restart(struct call *call, struct error *err)
{
    struct doc *service = proposal_find(service_type, json_text(call->arguments, "name"), err);
    if (!service)
        return false;
    struct error why;
    enum service_state state = service_state(service, VIEW_SAVED, &why);
    if (state >= SERVICE_RETIRED)
        return fail(err, "service \"%s\" cannot be started: %s", service->name, why.text);
    if (state == SERVICE_STARTING || state == SERVICE_READY)
        return fail(err, "service \"%s\" is %s, and is left alone; restart only a dormant one",
                    service->name, service_state_names[state]);
    json_set_text(call->arguments, "action", "check");
    return run_action(call, err);
}

/* The one document of either type that the arguments name. */
static struct doc *find_either(const cJSON *arguments, const struct doctype *one,
                               const struct doctype *other, struct error *err)
{
    const char *name = json_text(arguments, "name"), *of = json_text(arguments, "of");
    if (of)
        return proposal_find(text_same(of, one->name) ? one : other, name, err);
    bool first = doc_find(one, name, NULL), second = doc_find(other, name, NULL);
    if (first != second)
        return proposal_find(first ? one : other, name, err);
    error_set(err,
              first ? "both the %s and the %s are called \"%s\"; say which in \"of\""
                    : "no %s or %s is called \"%s\"",
              one->name, other->name, name);
    return NULL;
}

static bool propose_retirement(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    const struct doc *doc = find_either(arguments, service_type, provider_type, err);
    return doc && action_retire(doc->type, proposal, arguments, err);
}

static bool weigh_retirement(struct call *call, struct error *err)
{
    json_set_text(call->arguments, "action", verb_of(call));
    return proposal_weigh(call, propose_retirement, err);
}

static bool retire(struct call *call, struct error *err)
{
    AUTO_FREE char *caller = caller_author(call->caller);
    AUTO_FREE char *author = xformat("%s%s", caller, caller_is_agent(call->caller) ? BY_LEVER : "");
    AUTO_PROPOSAL struct proposal proposal = {0};
    return pulled(call, proposal_save(&proposal, propose_retirement, call->arguments, author,
                                      call->hold.revision, err)) &&
           call_say(call, "\"%s\" is retired.", json_text(call->arguments, "name"));
}

/* Whoever last turned `retired` on. Later edits do not change whose decision that was. */
static bool was_retired_by_lever(const struct doc *doc)
{
    AUTO_JSON cJSON *history = doc_history(doc);
    const char *author = "";
    JSON_EACH (entry, history) {
        AUTO_JSON cJSON *body = doc_revision(doc->id, json_long(entry, "revision", 0));
        if (!json_true(body, "retired"))
            break;
        author = json_text_or(entry, "author", "");
    }
    return text_starts(author, "agent ") && text_same(strrchr(author, ','), BY_LEVER);
}

static bool restore(struct call *call, struct error *err)
{
    const struct doctype *type =
        text_starts(call->tool->name, "mind.") ? provider_type : service_type;
    struct doc *doc = proposal_find(type, json_text(call->arguments, "name"), err);
    if (!doc)
        return false;
    if (!json_true(doc_saved(doc), "retired"))
        return fail(err, "%s \"%s\" is not retired", type->name, doc->name);
    if (caller_is_agent(call->caller) && !was_retired_by_lever(doc))
        return fail(err, "a person retired %s \"%s\", so only a person can restore it; leave it",
                    type->name, doc->name);
    json_set_text(call->arguments, "action", "restore");
    json_set_text(call->arguments, "of", type->name);
    call->hold.revision = doc->revision;
    return pulled(call, proposal_run(call, propose_retirement, err));
}

static bool propose_intent(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    struct doc *doc = find_either(arguments, automation_type, watch_type, err);
    if (!doc)
        return false;
    const char *action = json_text(arguments, "action");
    cJSON *body = json_copy(doc_saved(doc));
    json_set(body, "stopped", text_same(action, "stop") ? cJSON_CreateTrue() : NULL);
    buf_format(&proposal->summary, "%s %s \"%s\"", action,
               doc->type == watch_type ? "the remedy of watch" : doc->type->name, doc->name);
    return proposal_add(proposal, doc->type, body, err);
}

static bool weigh_intent(struct call *call, struct error *err)
{
    json_set_text(call->arguments, "action", verb_of(call));
    return proposal_weigh(call, propose_intent, err);
}

static bool run_intent(struct call *call, struct error *err)
{
    return pulled(call, proposal_run(call, propose_intent, err));
}

static bool admit(struct call *call, struct error *err)
{
    return pulled(call, app_admit_run(call, err));
}

const struct toolset lever_tools = {
    "seeds/tools/levers",
    (const struct executor[]){
        {"body.restart", restart},
        {"service.check", run_action, weigh_action},
        {"service.restore", restore, .saves = true},
        {"service.retire", retire, weigh_retirement, .saves = true},
        {"mind.check", run_action, weigh_action},
        {"mind.restore", restore, .saves = true},
        {"mind.register", run_action, weigh_action, .saves = true},
        {"mind.assign", run_action, weigh_action, .saves = true},
        {"mind.unassign", run_action, weigh_action, .saves = true},
        {"mind.refill", run_action, weigh_action, .saves = true},
        {"mind.repin", run_action, weigh_action, .saves = true},
        {"intent.stop", run_intent, weigh_intent, .saves = true},
        {"intent.restart", run_intent, weigh_intent, .saves = true},
        {"join.admit", admit, app_admit_weigh, .saves = true},
        {"world.rehome", rehome_run, rehome_weigh, .saves = true},
        {0},
    },
};
