/* A tool, wherever it comes from: seeds/tools, a functioncall, a service or an app. */
#pragma once

#include "core/docs/doc.h"

enum consequence { ROUTINE, CONSEQUENTIAL, GRAVE };
extern const char *const consequence_names[];

struct call;
struct tool;

/* Both functions refuse by failing, and must then have changed nothing. */
struct executor {
    const char *name;
    /* Answers with call_say or `result`, or carries on after call_defer. */
    bool (*run)(struct call *call, struct error *err);
    /* Changes nothing. May set the consequence, and says what a hold shows. See call_weighed. */
    bool (*weigh)(struct call *call, struct error *err);
    /* It changes the selected document, so that must be the one its caller last saw. */
    bool edits;
    /* It saves a document, so no allowance covers it. */
    bool saves;
    /* Optional. Tools with the same word here, such as "writes", are allowed together. */
    const char *allowance;
    /* Though routine it writes, so the calls of one reply before and after it keep their order. */
    bool ordered;
};

/* The tools of one file in seeds/tools: a page's, if it has a `scope`. */
struct toolset {
    const char *seed;
    const struct executor *executors;   /* ended by an empty row */
    const struct doctype *const *edits; /* the type of document on its page, or NULL */
    /* Optional. Whether a persona (a body) has them without naming them. */
    bool (*implied)(const cJSON *persona, struct view view);
    /* Optional. Fails, with the reason, for one that is switched off. */
    bool (*available)(const struct tool *tool, struct view view, struct error *err);
};

struct tool {
    char *name;
    char *wire_name;           /* for models, which allow no dots */
    const char *scope;         /* NULL when it needs no page */
    const struct toolset *set; /* NULL unless it is built in */
    struct doc *doc;           /* otherwise, its functioncall, service or app */
    const struct executor *executor;

    /* Private. */
    char *ref;
    struct view view;
    const cJSON *declaration; /* NULL until it is needed, except for a service's or an app's */
};

/* {name, description, parameters...}: its seed, its functioncall, or what its service lists. */
const cJSON *tool_declaration(const struct tool *tool);
const char *tool_description(const struct tool *tool);
/* As declared. An executor may weigh a call otherwise. */
enum consequence tool_consequence(const struct tool *tool);
/* The JSON Schema that a caller's arguments must fit. */
cJSON *tool_parameters(const struct tool *tool) ALLOCATES;
/* The title of its set, "Functioncalls", or the name of its service or app. */
const char *tool_group(const struct tool *tool);

/* For a functioncall that stands for another tool: that one's name. Otherwise NULL. */
const char *tool_ref(const struct tool *tool);
/* That tool. NULL, with the reason, while there is none. */
const struct tool *tool_target(const struct tool *tool, struct error *err);
/* The arguments that such a functioncall fixes, or NULL. */
const cJSON *tool_pinned(const struct tool *tool);

/* Whether a name in a restriction means it: either of its own, or the start of one and a star. */
bool tool_answers_to(const struct tool *tool, const char *name);
bool tool_listed(const struct tool *tool, const cJSON *names);

/* One that outlasts changes to documents. */
struct tool *tool_copy(const struct tool *tool) ALLOCATES;
/* Accepts NULL. */
void tool_free(struct tool *copy);
