/*
 * Every tool that there is. Built-ins come first, then functioncalls, the tools of services and the
 * actions of apps, and the first to have a name keeps it. Those that are not built in last only
 * until one of those documents, or a service's list, changes.
 */
#pragma once

#include "capabilities/tool.h"

struct tools {
    const struct tool *at;
    size_t count;
};

/* Binds every declaration to its C, by name. Fails on one without an executor, and the reverse. */
bool tools_load(struct error *err);
/* The same for one set, given `heads` as in struct asset, adding to those already bound. */
bool tools_bind(const struct toolset *set, const char *heads, struct error *err);

/* These two read no store. */
struct tools tools_built_in(void);
const struct tool *tools_find_built_in(const char *name);

struct tools tools_in(struct view view);
/* By either name. The message suggests a near one. */
const struct tool *tools_find_in(struct view view, const char *name, struct error *err);
/* Fails, in the words for a name that is near to none. */
bool tools_unknown(const char *name, struct error *err);
/* The service that a name such as "github.search" or "github.*" would belong to, or NULL. */
struct doc *tools_service_of(struct view view, const char *name);

struct scopes {
    const char *const *at;
    size_t count;
};

/* Every page's scope, in a fixed order. */
struct scopes tools_scopes(void);
/* One's declaration, with its title and briefing; or NULL. */
const cJSON *tools_page(const char *scope);

/* A service's list came, changed, went or could not be had. */
void tools_changed(void);
/* Grows with each of those. */
unsigned long tools_version(void);
/* The same, and with each change to a document that may declare a tool. */
unsigned long tools_stamp(void);
/* `changed` runs at each, and must change nothing itself. */
void tools_observe(loop_fn *changed, void *context);
/* Starts `timer`, with no delay, at the next of them. Cancel it before freeing it. */
void tools_await(struct timer *timer, loop_fn *fire, void *context);
void tools_cancel_wait(struct timer *timer);
