#include "capabilities/config/proposal.h"

#include "capabilities/config/keys.h"
#include "capabilities/config/widening.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/chat/spend.h"
#include "core/docs/diff.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"

enum { MANY_CHANGES = 32 };

void proposal_free(struct proposal *proposal)
{
    VEC_EACH (change, proposal->changes) {
        cJSON_Delete(change->body);
        cJSON_Delete(change->baseline);
        cJSON_Delete(change->overrides);
    }
    VEC_FREE(proposal->changes);
    buf_free(&proposal->summary);
    buf_free(&proposal->detail);
}

struct doc *proposal_find(const struct doctype *type, const char *name, struct error *err)
{
    struct doc *doc = doc_find(type, name, err);
    if (!doc || doc->revision)
        return doc;
    error_set(err, "%s \"%s\" is the operator's unsaved draft; ask them to save it first",
              type->name, name);
    return NULL;
}

static const cJSON *saved_body(const struct proposed *change)
{
    return change->doc ? doc_saved(change->doc) : NULL;
}

static bool check_permitted(struct proposed *change, struct error *err)
{
    const cJSON *saved = saved_body(change);
    /* An export hands these to another program, to which they may be hooks or servers. */
    if (!json_equal(json_get(saved, "extras"), json_get(change->body, "extras")))
        return fail(err, "extras: only an import or the operator can set these; leave them out");
    if (change->type == provider_type)
        return keys_check_provider(saved, change->body, &change->new_key, err);
    return change->type != persona_type ||
           widening_check_grants(change->baseline, change->body, err);
}

bool proposal_add(struct proposal *proposal, const struct doctype *type, cJSON *body,
                  struct error *err)
{
    VEC_PUSH(proposal->changes, (struct proposed){type, .body = body});
    struct proposed *change = &VEC_LAST(proposal->changes);
    if (!doctype_accept(type, body, NULL, err) || !save_check_references(type, body, err))
        return false;
    const char *name = json_text(body, "name");
    if (doc_find(type, name, NULL) && !(change->doc = proposal_find(type, name, err)))
        return false;
    if (json_equal(body, saved_body(change))) {
        cJSON_Delete(body);
        proposal->changes.count--;
        return true;
    }
    change->baseline = widening_baseline(type, saved_body(change), body);
    return check_permitted(change, err);
}

/* Revisions only grow, so their sum moves whenever one of them does. */
static long revision_of(const struct proposal *proposal)
{
    long sum = 0;
    VEC_EACH (change, proposal->changes)
        sum += change->doc ? change->doc->revision : 0;
    return sum;
}

static bool sets_a_server(const struct proposed *change)
{
    if (change->type != service_type)
        return false;
    AUTO_JSON cJSON *before = doctype_to_approve(service_type, saved_body(change));
    AUTO_JSON cJSON *after = doctype_to_approve(service_type, change->body);
    return !json_equal(before, after);
}

static void show_destination(const struct proposed *change, struct buf *detail)
{
    struct endpoint *to = keys_destination(change->body);
    if (*to->base_url)
        buf_format(detail, "%sAddress: %s\nKey:     %s", detail->length ? "\n" : "", to->base_url,
                   to->key_command ? "from its command"
                   : to->key_env   ? to->key_env
                                   : "none");
    endpoint_free(to);
}

void proposal_diff(struct buf *out, const struct doctype *type, const cJSON *before,
                   const cJSON *after)
{
    AUTO_JSON cJSON *old = json_object();
    AUTO_JSON cJSON *new = json_object();
    JSON_EACH (property, json_get(doctype_schema(type), "properties")) {
        const char *field = property->string;
        const cJSON *usual = json_get(property, "default");
        if (text_same(field, "type") || json_equal(before ? json_get(before, field) : usual,
                                                   after ? json_get(after, field) : usual))
            continue;
        json_set(old, field, json_copy(json_get(before, field)));
        json_set(new, field, json_copy(json_get(after, field)));
    }
    size_t start = out->length;
    diff_documents(out, json_first(old) ? old : NULL, json_first(new) ? new : NULL);
    /* A whole document comes under the heading of its first field, which would mislead. */
    if (!before || !after)
        buf_splice(out, start, strcspn(out->data + start, "\n") + 1, "", 0);
}

static void show_authority(const struct proposed *change, struct buf *authority)
{
    AUTO_BUF struct buf diff = {0};
    widening_diff(&diff, change->type, change->baseline, change->body, !change->doc);
    /* The same change to many personas is said once. */
    if (!strstr(buf_text(authority), buf_text(&diff)))
        buf_put(authority, diff.data);
}

static void show_change(const struct proposed *change, enum author by, struct hold *hold)
{
    proposal_diff(&hold->diff, change->type, change->doc ? saved_body(change) : change->overrides,
                  change->body);
    if (change->type == provider_type)
        show_destination(change, &hold->detail);
    if (sets_a_server(change) || (change->new_key && by == BY_AGENT))
        hold->guards |= GUARD_IN_PERSON;
    if (by == BY_AGENT && !hold->guards)
        show_authority(change, &hold->authority);
    if (!change->doc && json_text(change->baseline, "name"))
        buf_join(&hold->detail, "\n", "This takes the name of an earlier persona.");
}

/* Of the first persona that its cap would stop, or NULL. */
static char *cap_warning(const struct proposal *proposal)
{
    AUTO_JSON cJSON *warnings = json_array();
    const cJSON *priced = NULL;
    VEC_EACH (change, proposal->changes) {
        const cJSON *body = change->body;
        if (!json_get(body, "cap_usd") ||
            (priced && json_equal(json_get(body, "provider"), json_get(priced, "provider")) &&
             json_equal(json_get(body, "model"), json_get(priced, "model"))))
            continue;
        spend_warn(change->type, body, warnings);
        if (json_first(warnings))
            return xformat("persona \"%s\": %s", json_text(body, "name"),
                           json_first(warnings)->valuestring);
        priced = body;
    }
    return NULL;
}

/* Appends what the operator would be agreeing to. Authority counts only `by` an agent. */
static void proposal_show(const struct proposal *proposal, enum author by, struct hold *hold)
{
    buf_put(&hold->summary, buf_text(&proposal->summary));
    buf_put(&hold->detail, buf_text(&proposal->detail));
    hold->guards |= proposal->in_person ? GUARD_IN_PERSON : 0;
    hold->revision = revision_of(proposal);
    VEC_EACH (change, proposal->changes) {
        const char *type = change->type->name, *name = json_text(change->body, "name");
        const char *verb = change->doc ? "replace" : change->overrides ? "override" : "create";
        if (!hold->summary.length)
            buf_format(&hold->summary, "%s %s \"%s\"", verb, type, name);
        if (proposal->changes.count > 1)
            buf_format(&hold->diff, "@@ %s \"%s\"\n", type, name);
        show_change(change, by, hold);
    }
    AUTO_FREE char *warning = cap_warning(proposal);
    if (warning)
        buf_join(&hold->detail, "\n", warning);
}

bool proposal_save(struct proposal *proposal, propose_fn *propose, const cJSON *arguments,
                   const char *author, long revision, struct error *err)
{
    save_begin();
    if (!propose(proposal, arguments, err))
        return save_end(false, err);
    if (revision_of(proposal) != revision)
        return save_end(fail(err, "someone else saved it meanwhile; read it again"), err);
    VEC_EACH (change, proposal->changes) {
        char id[ID_SIZE];
        id_new(id);
        const struct doc *doc = change->doc;
        save_body(change->type, doc ? doc->id : id, change->body, author, !doc || doc->approved);
    }
    return save_end(true, err);
}

static void weighed(void *call)
{
    call_weighed(call, NULL);
}

/* Only a timer that another starts is sure to wait for the next pass of the loop. */
static void give_way(void *context)
{
    struct call *call = context;
    timer_start(&call->timer, 0, weighed, call);
}

bool proposal_weigh(struct call *call, propose_fn *propose, struct error *err)
{
    AUTO_PROPOSAL struct proposal proposal = {0};
    if (!propose(&proposal, call->arguments, err))
        return false;
    if (proposal.changes.count)
        proposal_show(&proposal, call_author(call), &call->hold);
    else
        call->consequence = ROUTINE;
    /* Keys get a turn before the next step. Saving checks the revisions again in any case. */
    if (proposal.changes.count > MANY_CHANGES) {
        call_defer(call, NULL, NULL);
        timer_start(&call->timer, 0, give_way, call);
    }
    return true;
}

void proposal_warn(struct doc *doc, cJSON *result)
{
    cJSON *warnings = json_array_at(result, "warnings");
    const cJSON *saved = doc_saved(doc);
    refs_warn(doc->type, saved, warnings);
    const char *provider = doc->type == provider_type ? doc->name : json_text(saved, "provider");
    if (provider && !text_same(provider, "auto")) {
        AUTO_ROUTE struct route route = route_of_provider(provider);
        if (route.state != ROUTE_READY)
            json_push(warnings, json_string(route.problem.text));
    } else if (!doc->approved) {
        AUTO_FREE char *command = doc_approval_command(doc);
        AUTO_FREE char *warning = xformat("it is inert until the operator runs: %s", command);
        json_push(warnings, json_string(warning));
    }
    if (!json_first(warnings))
        json_remove(result, warnings);
}

bool proposal_run(struct call *call, propose_fn *propose, struct error *err)
{
    AUTO_FREE char *author = caller_author(call->caller);
    AUTO_PROPOSAL struct proposal proposal = {0};
    if (!proposal_save(&proposal, propose, call->arguments, author, call->hold.revision, err))
        return false;
    size_t count = proposal.changes.count;
    AUTO_FREE char *warning = count > 1 ? cap_warning(&proposal) : NULL;
    if (warning)
        json_push(json_array_at(call->result, "warnings"), json_string(warning));
    if (count != 1)
        return count ? call_say(call, "Saved %zu %ss.", count, proposal.changes.at->type->name)
                     : call_say(call, "Nothing to save: that is how it is already.");
    const struct proposed *change = proposal.changes.at;
    struct doc *doc = doc_find(change->type, json_text(change->body, "name"), NULL);
    if (!doc)
        return call_say(call, "Saved, but someone has removed or renamed it since.");
    json_set_text(call->result, "name", doc->name);
    json_set_number(call->result, "revision", (double)doc->revision);
    proposal_warn(doc, call->result);
    return call_say(call, "Saved %s \"%s\" as revision %ld.", doc->type->name, doc->name,
                    doc->revision);
}
