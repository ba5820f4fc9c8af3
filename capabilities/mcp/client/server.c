#include "capabilities/mcp/client/server.h"

#include "capabilities/notice.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/providers/secrets.h"
#include "core/tools/service.h"

enum { JUST_NOW_MS = 1000, REVIVAL_MS = 250 };
/* A server that keeps announcing changes is asked less and less often. */
enum { FREE_BURSTS = 4, MOST_BURSTS = 14, BURST_MS = 4 };

/* Which server a view of a service meant, when the service was at `version`. */
struct binding {
    struct doc *doc;
    bool drafts;
    unsigned long version;
    struct server *server;
};

static VEC(struct server *) servers;
static VEC(struct binding) bindings;
static struct timer sweeping;
static int64_t settled_at;
static bool supervising;

static void stop(struct server *server, const char *why)
{
    timer_stop(&server->relist);
    timer_stop(&server->revival);
    listing_stop(&server->listing);
    session_close(server->session, why);
    server->session = NULL;
    server->state = SERVICE_IDLE;
    server->stale = false;
    server->bursts = 0;
}

static void settle(struct server *server, enum service_state state)
{
    server->state = state;
    server->born = true;
    if (!server->revival.armed)
        server->dormant = state != SERVICE_READY;
    settled_at = loop_now();
    tools_changed();
}

bool servers_just_settled(void)
{
    return settled_at && loop_now() - settled_at < JUST_NOW_MS;
}

static void revive(void *server)
{
    server_need(server, VIEW_SAVED);
}

static void ended(void *context, const char *reason, bool died)
{
    struct server *server = context;
    bool was_ready = server->state == SERVICE_READY;
    AUTO_BUF struct buf why = {0};
    buf_put(&why, reason);
    secrets_scrub(&why);
    stop(server, buf_text(&why));
    error_set(&server->why, "%s", buf_text(&why));
    if (died)
        record_death(&server->record, server->why.text);
    bool parked = record_is_parked(&server->record, &server->why);
    server->pardons = record_pardons(&server->record);
    /* One that could not be reached or run would only fail again, and is never parked. */
    if (supervising && !parked && (died || was_ready))
        timer_start(&server->revival, REVIVAL_MS, revive, server);
    notice("service \"%s\": %s", server->doc->name, server->why.text);
    settle(server, parked ? SERVICE_PARKED : SERVICE_FAILED);
}

/* Listing */

static void tools_may_differ(void *context);

static void listed(void *context, cJSON *tools, const char *failure)
{
    struct server *server = context;
    server->listed_at = loop_now();
    if (!tools && server->state == SERVICE_STARTING) {
        AUTO_FREE char *why = xformat("cannot list its tools: %s", failure);
        session_fail(server->session, why, loop_now() >= server->listing.due);
        return;
    }
    if (tools) {
        size_t left_out = server->listing.left_out;
        if (record_listed(&server->record, tools, session_era(server->session)) && left_out)
            notice("service \"%s\": left out %zu unusable tool%s; %s", server->doc->name, left_out,
                   plural(left_out), server->listing.reason.text);
        cJSON_Delete(server->tools);
        server->tools = tools;
    }
    settle(server, SERVICE_READY);
    if (server->stale)
        tools_may_differ(server);
}

static void list(void *context)
{
    struct server *server = context;
    server->stale = false;
    server->listing =
        (struct listing){server->session, listed, server, loop_now() + server->limit_ms};
    listing_start(&server->listing);
}

static void tools_may_differ(void *context)
{
    struct server *server = context;
    server->stale = true;
    if (listing_is_running(&server->listing) || server->relist.armed)
        return;
    bool soon = loop_now() - server->listed_at < JUST_NOW_MS;
    server->bursts = soon ? MIN(server->bursts + 1, MOST_BURSTS) : 0;
    if (server->bursts <= FREE_BURSTS)
        list(server);
    else
        timer_start(&server->relist, BURST_MS << server->bursts, list, server);
}

/* Starting */

static void start(struct server *server, struct view view, enum era likely)
{
    static const struct session_events events = {tools_may_differ, ended};
    struct error err;
    timer_stop(&server->revival);
    server->session = session_open(doc_authority(server->doc, view), likely, &events, server, &err);
    if (!server->session) {
        ended(server, err.text, false);
        return;
    }
    server->state = SERVICE_STARTING;
    tools_changed();
}

void server_need(struct server *server, struct view view)
{
    if (server->session)
        session_catch_up(server->session);
    /* Asked each time, since another process may have parked it or checked it. */
    else if (!record_is_parked(&server->record, &server->why))
        start(server, view, record_era(&server->record));
    else if (server->state != SERVICE_PARKED)
        settle(server, SERVICE_PARKED);
}

void server_restart(struct server *server, struct view view)
{
    stop(server, "the server was restarted");
    record_forgive(&server->record);
    start(server, view, ERA_UNKNOWN);
}

void server_catch_up(struct server *server)
{
    if (server->session)
        return;
    if (record_is_parked(&server->record, &server->why)) {
        server->state = SERVICE_PARKED;
        server->dormant = true;
    } else if (server->state == SERVICE_PARKED) {
        server->state = SERVICE_IDLE;
    }
}

void servers_supervise(void)
{
    supervising = true;
}

void server_tend(struct server *server)
{
    server_catch_up(server);
    if (server->dormant && !server->session &&
        (server->state == SERVICE_IDLE ||
         (server->state == SERVICE_FAILED && server->pardons != record_pardons(&server->record))))
        server_need(server, VIEW_SAVED);
}

/* Following the documents */

static const cJSON *body_to_run(struct doc *service, struct view view, struct error *why)
{
    const cJSON *body = doc_authority(service, view);
    if (!body) {
        error_set(why, "it is not saved");
    } else if (!service->approved) {
        AUTO_FREE char *command = doc_approval_command(service);
        error_set(why, "it is inert until you approve it: `%s`, or Approve in the palette",
                  command);
    } else if (json_true(body, "retired")) {
        error_set(why, "it is retired; restore it on the Services tab or with the services tool");
    } else {
        return body;
    }
    return NULL;
}

static bool is_described(const struct server *server, struct view view)
{
    const cJSON *body = body_to_run(server->doc, view, NULL);
    return body && text_same(record_of(server->doc, body).print, server->record.print);
}

static void discard(size_t index, const char *why)
{
    struct server *server = servers.at[index];
    VEC_REMOVE(servers, index);
    bindings.count = 0;
    stop(server, why);
    cJSON_Delete(server->tools);
    free(server);
}

static void sweep(void *context)
{
    static unsigned long swept;
    if (swept == docs_version_of(service_type))
        return;
    swept = docs_version_of(service_type);
    size_t before = servers.count;
    for (size_t i = servers.count; i--;)
        if (!is_described(servers.at[i], VIEW_SAVED) && !is_described(servers.at[i], VIEW_DRAFTS))
            discard(i, "the service was changed, retired or deleted meanwhile");
    if (servers.count < before)
        tools_changed();
}

static void documents_changed(void *context)
{
    timer_start(&sweeping, 0, sweep, NULL);
}

void servers_stop(void)
{
    while (servers.count)
        discard(0, "levi is exiting");
}

static struct server *server_for(struct doc *service, const cJSON *body)
{
    struct record record = record_of(service, body);
    VEC_EACH (known, servers)
        if ((*known)->doc == service && text_same((*known)->record.print, record.print))
            return *known;
    struct server *server = xmalloc(sizeof *server);
    *server = (struct server){service, record, .tools = record_names(&record)};
    server_catch_up(server);
    VEC_PUSH(servers, server);
    static bool observing;
    if (!observing)
        docs_observe(documents_changed, NULL);
    observing = true;
    return server;
}

static struct binding *binding_for(struct doc *service, struct view view)
{
    VEC_EACH (binding, bindings)
        if (binding->doc == service && binding->drafts == view.drafts)
            return binding;
    VEC_PUSH(bindings, (struct binding){service, view.drafts});
    return &VEC_LAST(bindings);
}

struct server *server_of(struct doc *service, struct view view, struct error *why)
{
    const cJSON *body = body_to_run(service, view, why);
    if (!body)
        return NULL;
    struct binding *binding = binding_for(service, view);
    if (!binding->server || binding->version != service->version) {
        binding->server = server_for(service, body);
        binding->version = service->version;
    }
    binding->server->limit_ms = service_limit_ms(body);
    return binding->server;
}
