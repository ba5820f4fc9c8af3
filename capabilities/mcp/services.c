#include "capabilities/mcp/services.h"

#include "capabilities/mcp/client/link.h"
#include "capabilities/mcp/client/server.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/loop/child.h"

const char *const service_state_names[] = {"idle",   "starting", "ready", "failed",
                                           "parked", "retired",  "inert"};

const cJSON *service_tools(struct doc *service, struct view view)
{
    const struct server *server = server_of(service, view, NULL);
    return server ? server->tools : NULL;
}

void service_describe(struct doc *service, struct view view)
{
    struct server *server = server_of(service, view, NULL);
    if (server && server->tools && !json_get(json_first(server->tools), "description"))
        record_describe(&server->record, server->tools);
}

bool service_looked_for(struct doc *service, struct view view, const char *name)
{
    struct server *server = server_of(service, view, NULL);
    if (!server)
        return true;
    bool known =
        server->tools && (text_same(strchr(name, '.'), ".*") || tools_find_in(view, name, NULL));
    /* Whoever was waiting asks again at once, and must not start what has just failed. */
    bool resting = server->state >= SERVICE_FAILED && servers_just_settled();
    if (server->session || (!known && !resting))
        server_need(server, view);
    return server->state == SERVICE_STARTING ? known : !listing_is_running(&server->listing);
}

enum service_state service_state(struct doc *service, struct view view, struct error *why)
{
    struct server *server = server_of(service, view, why);
    if (!server)
        return json_true(doc_authority(service, view), "retired") ? SERVICE_RETIRED : SERVICE_INERT;
    server_catch_up(server);
    if (server->state >= SERVICE_FAILED && why)
        *why = server->why;
    return server->state;
}

void service_probe(struct doc *service, struct view view)
{
    struct server *server = server_of(service, view, NULL);
    if (server)
        server_restart(server, view);
}

void services_supervise(bool eagerly)
{
    servers_supervise();
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services) {
        struct server *server = server_of(*service, VIEW_SAVED, NULL);
        if (server)
            server_tend(server);
        if (server && eagerly && server->state == SERVICE_IDLE)
            server_need(server, VIEW_SAVED);
    }
}

bool service_is_dormant(struct doc *service, struct error *why)
{
    const struct server *server = server_of(service, VIEW_SAVED, NULL);
    if (server && server->dormant)
        *why = server->why;
    return server && server->dormant;
}

bool service_is_being_born(struct doc *service)
{
    const struct server *server = server_of(service, VIEW_SAVED, NULL);
    return server && server->state == SERVICE_STARTING && !server->born;
}

cJSON *service_changes(const struct doc *service)
{
    return record_log(service);
}

void services_stop(void)
{
    servers_stop();
    children_end();
    links_end();
}
