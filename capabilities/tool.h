/* Tools are declared in seeds/tools, and bound here, by name, to the C that runs them. */
#pragma once

#include "core/docs/doctype.h"

enum consequence { ROUTINE, CONSEQUENTIAL, GRAVE };
extern const char *const consequence_names[];

struct call;

/* Both functions refuse by failing, and must then have changed nothing. */
struct executor {
    const char *name;
    /* Answers with call_say or `result`, or carries on after call_defer. */
    bool (*run)(struct call *call, struct error *err);
    /* Changes nothing. May set the call's consequence, and says what a hold shows. */
    bool (*weigh)(struct call *call, struct error *err);
    /* It changes the selected document, so that must be the one its caller last saw. */
    bool edits;
};

/* The tools of one file in seeds/tools: a page's, if it has a `scope`, or else an adapter's. */
struct toolset {
    const char *seed;
    const struct executor *executors;   /* ended by an empty row */
    const struct doctype *const *edits; /* the type of document on its page, or NULL */
};

struct tool {
    const char *name;
    char *wire_name; /* for models, which allow no dots */
    const char *description;
    enum consequence consequence;
    const char *scope; /* NULL when it needs no page */
    const struct toolset *set;
    const struct executor *executor;
};

struct tools {
    const struct tool *at;
    size_t count;
};

/* Binds every declaration. Fails on one without an executor, and on the reverse. */
bool tools_load(struct error *err);
/* The same for one set and its declarations, adding to those already bound. */
bool tools_bind(const struct toolset *set, const cJSON *declarations, struct error *err);

struct tools tools_all(void);
/* By either name. The message suggests a near one. */
const struct tool *tool_find(const char *name, struct error *err);
/* Its JSON Schema. */
const cJSON *tool_parameters(const struct tool *tool);
/* Whether an array has either of its names. */
bool tool_listed(const struct tool *tool, const cJSON *names);

/* Every page's declaration, with its scope, title and briefing, in a fixed order. */
const cJSON *tools_pages(void);
/* One of them, or NULL. */
const cJSON *tools_page(const char *scope);
