/*
 * Telling clients what has changed. What one watches is an object of marks: for each list's name
 * or resource's address, a hash of how it last was.
 */
#include <inttypes.h>

#include "capabilities/mcp/serve_state.h"
#include "capabilities/scopes.h"
#include "capabilities/tools.h"
#include "core/base/text.h"

/* A change of tab closes one page and opens another, which is one change to a client. */
enum { SETTLE_MS = 30 };
/* Past these, only a resource that exists can be watched. */
enum { MOST_MARKS = 64, URI_LIMIT = 1024 };

static const struct {
    const char *filter, *notification;
} lists[] = {
    [LIST_TOOLS] = {"toolsListChanged", "notifications/tools/list_changed"},
    [LIST_PROMPTS] = {"promptsListChanged", "notifications/prompts/list_changed"},
    [LIST_RESOURCES] = {"resourcesListChanged", "notifications/resources/list_changed"},
};

/* COUNT(lists) for the mark of a resource. */
static size_t listing_of(const char *key)
{
    size_t listing = 0;
    while (listing < COUNT(lists) && !text_same(lists[listing].filter, key))
        listing++;
    return listing;
}

static cJSON *hash_of(const cJSON *json)
{
    AUTO_FREE char *text = json_print(json);
    AUTO_FREE char *hash = xformat("%" PRIx64, text_hash(text, strlen(text)));
    return json_string(hash);
}

static cJSON *mark_now(struct session *session, const char *key)
{
    size_t listing = listing_of(key);
    AUTO_JSON cJSON *state = listing < COUNT(lists)
                                 ? publish_list(&session->publication, (enum list_kind)listing)
                                 : publish_resource(&session->publication, key);
    return hash_of(state);
}

static cJSON *tagged(const struct ticket *subscription)
{
    cJSON *params = json_object();
    if (subscription)
        json_set(json_object_at(params, "_meta"), MCP_META_SUBSCRIPTION,
                 json_copy(subscription->id));
    return params;
}

/* `subscription` is NULL in the legacy era, and `mark` may be NULL. */
static void compare(struct session *session, const struct ticket *subscription, cJSON *mark,
                    const cJSON *now)
{
    if (!mark || json_equal(mark, now))
        return;
    cJSON_SetValuestring(mark, now->valuestring);
    size_t listing = listing_of(mark->string);
    cJSON *params = tagged(subscription);
    json_set_text(params, "uri", listing < COUNT(lists) ? NULL : mark->string);
    serve_notify(session, subscription,
                 listing < COUNT(lists) ? lists[listing].notification
                                        : "notifications/resources/updated",
                 params);
}

static void compare_all(struct session *session, const struct ticket *subscription)
{
    JSON_EACH (mark, subscription ? subscription->marks : session->marks) {
        AUTO_JSON cJSON *now = mark_now(session, mark->string);
        compare(session, subscription, mark, now);
    }
}

void serve_listed(struct session *session, enum list_kind listing, const cJSON *entries)
{
    if (listing >= COUNT(lists))
        return;
    AUTO_JSON cJSON *now = hash_of(entries);
    compare(session, NULL, json_get(session->marks, lists[listing].filter), now);
    VEC_EACH (ticket, session->tickets)
        compare(session, *ticket, json_get((*ticket)->marks, lists[listing].filter), now);
}

static void look(void *context)
{
    struct sessions sessions = serve_sessions();
    VEC_EACH (session, sessions) {
        publish_refresh(&(*session)->publication);
        compare_all(*session, NULL);
        VEC_EACH (ticket, (*session)->tickets)
            compare_all(*session, *ticket);
    }
}

static void look_soon(void *context)
{
    static struct timer soon;
    if (serve_sessions().count && !soon.armed)
        timer_start(&soon, SETTLE_MS, look, NULL);
}

/* Typing must not cost a list for each key. */
static void docs_changed(void *context)
{
    static unsigned long shape;
    if (shape != docs_shape())
        look_soon(NULL);
    shape = docs_shape();
}

static void watch(struct session *session, cJSON *marks, const char *key)
{
    static bool observing;
    if (!observing) {
        docs_observe(docs_changed, NULL);
        scopes_observe(look_soon);
        tools_observe(look_soon, NULL);
    }
    observing = true;
    json_set(marks, key, mark_now(session, key));
}

/* Only one that exists, which also bounds how many there can be. */
static bool watch_resource(struct session *session, cJSON *marks, const char *uri)
{
    AUTO_JSON cJSON *resource = publish_resource(&session->publication, uri);
    if (resource)
        watch(session, marks, uri);
    return resource;
}

void serve_watch_lists(struct session *session)
{
    session->marks = session->marks ? session->marks : json_object();
    for (size_t i = 0; i < COUNT(lists); i++)
        watch(session, session->marks, lists[i].filter);
}

/* The answer cannot say which were agreed to, so one that does not exist yet is watched too. */
void serve_subscribe(struct ticket *ticket)
{
    const char *uri = ticket_needs(ticket, "uri");
    if (!uri)
        return;
    cJSON *marks = ticket->session->marks;
    if (json_count(marks) < MOST_MARKS && strlen(uri) <= URI_LIMIT) {
        watch(ticket->session, marks, uri);
    } else if (!watch_resource(ticket->session, marks, uri)) {
        ticket_fail(ticket, RPC_RESOURCE_NOT_FOUND, "there is no such resource", NULL);
        return;
    }
    ticket_reply(ticket, json_object());
}

void serve_unsubscribe(struct ticket *ticket)
{
    const char *uri = ticket_needs(ticket, "uri");
    if (!uri)
        return;
    json_set(ticket->session->marks, uri, NULL);
    ticket_reply(ticket, json_object());
}

void serve_listen(struct ticket *ticket)
{
    const cJSON *wanted = json_get(ticket->params, "notifications");
    if (!cJSON_IsObject(wanted)) {
        ticket_fail(ticket, RPC_INVALID_PARAMS, "\"notifications\" must be an object", NULL);
        return;
    }
    ticket->marks = json_object();
    cJSON *params = tagged(ticket), *agreed = json_object_at(params, "notifications");
    for (size_t i = 0; i < COUNT(lists); i++) {
        if (json_true(wanted, lists[i].filter)) {
            watch(ticket->session, ticket->marks, lists[i].filter);
            json_set_bool(agreed, lists[i].filter, true);
        }
    }
    JSON_EACH (uri, json_get(wanted, "resourceSubscriptions"))
        if (cJSON_IsString(uri) && !json_get(ticket->marks, uri->valuestring) &&
            watch_resource(ticket->session, ticket->marks, uri->valuestring))
            json_push(json_array_at(agreed, "resourceSubscriptions"), json_copy(uri));
    serve_notify(ticket->session, ticket, "notifications/subscriptions/acknowledged", params);
}

void serve_end_subscription(struct ticket *ticket)
{
    ticket_reply(ticket, tagged(ticket));
}
