/* The MCP servers that services describe. Each starts on first need. */
#pragma once

#include "capabilities/tool.h"

/*
 * Its tools as last listed, in any process: [{name}]. NULL if they are not known, or it is inert
 * or retired. Starts nothing. Lasts until the next tools_changed.
 */
const cJSON *service_tools(struct doc *service, struct view view);
/* Makes sure that each of those has its description and parameters too, which cost more to read. */
void service_describe(struct doc *service, struct view view);

/*
 * True when there is nothing to wait for: `name`, such as "github.search" or "github.*", is known,
 * or cannot be had now. Otherwise the server is being asked, and tools_changed follows.
 */
bool service_looked_for(struct doc *service, struct view view, const char *name);

enum service_state {
    SERVICE_IDLE, /* not running, and will start when needed */
    SERVICE_STARTING,
    SERVICE_READY,
    SERVICE_FAILED, /* the last try failed; the next need tries again */
    SERVICE_PARKED, /* it died three times in five minutes */
    SERVICE_RETIRED,
    SERVICE_INERT,
};
extern const char *const service_state_names[];

/* A change of state is a tools_changed too. `why` is set for the last four, and may be NULL. */
enum service_state service_state(struct doc *service, struct view view, struct error *why);

/*
 * Forgets its deaths, starts or restarts it, and lists its tools afresh. It is SERVICE_STARTING
 * until that has ended, unless it is retired or inert, or fails at once.
 */
void service_probe(struct doc *service, struct view view);

/*
 * For `levi serve`, at its start and after each change. From now on a server that dies is started
 * again until it is parked, and a dormant one once another process has checked it. With `eagerly`,
 * every one is started without waiting to be needed.
 */
void services_supervise(bool eagerly);
/* Whether it was parked or failed to start, and has not been ready since. If so, sets `why`. */
bool service_is_dormant(struct doc *service, struct error *why);
/* Whether this process is starting it for the first time. */
bool service_is_being_born(struct doc *service);

/* The latest 200 things that befell it, oldest first: [{time, what}], as in "added search". */
cJSON *service_changes(const struct doc *service) ALLOCATES;

/* Calls one of a service's tools. */
extern const struct executor service_executor;

/* Before exit: stops every server, and any other child, that this process started. */
void services_stop(void);
