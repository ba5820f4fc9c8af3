/* One service's server, as this process knows it. For services.c and the executor. */
#pragma once

#include "capabilities/mcp/client/listing.h"
#include "capabilities/mcp/client/record.h"
#include "capabilities/mcp/services.h"

struct server {
    struct doc *doc;
    struct record record;
    enum service_state state;       /* never retired or inert */
    struct error why;               /* it failed, or is parked */
    cJSON *tools;                   /* NULL while they are not known */
    struct client_session *session; /* NULL unless it is starting or ready */
    struct listing listing;
    int64_t limit_ms;
    bool born;    /* its first start is over */
    bool dormant; /* it was parked, or failed to start, and has not been ready since */

    /* Private. */
    long pardons; /* the record's, when it last ended */
    struct timer revival;
    bool stale; /* its tools changed again while they were being listed */
    int bursts; /* changes in quick succession */
    int64_t listed_at;
    struct timer relist;
};

/*
 * The server that a view of the service describes, which lasts until the loop's next pass. NULL,
 * with the reason, for one that is deleted, retired or inert. Starts nothing.
 */
struct server *server_of(struct doc *service, struct view view, struct error *why);
/* Starts it, unless it is running or parked. It may fail at once. */
void server_need(struct server *server, struct view view);
/* Stops it, forgets its deaths and its era, and starts it. */
void server_restart(struct server *server, struct view view);
/* Takes up what other processes have recorded: that it is parked, or that it no longer is. */
void server_catch_up(struct server *server);
/* From now on a server that ends is started again, until it is parked. */
void servers_supervise(void);
/* Starts it if it is dormant, and has been checked since by another process. */
void server_tend(struct server *server);
/* Whether any server has just finished starting, or failed. */
bool servers_just_settled(void);
void servers_stop(void);
