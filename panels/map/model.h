/* What the map editor's panels know about the selected map, worked out once for each change. */
#pragma once

#include "capabilities/lint/lint.h"
#include "core/chat/compile.h"
#include "core/maps/graph.h"
#include "tui/canvas/pen.h"

struct rule_facts {
    size_t number; /* in the compiled text; 0 when it is off */
    long tokens;
    bool changed, by_agent;
    bool enforced;
    bool marked;
    char label;                    /* the key that picks it as a link's target */
    const struct finding *finding; /* its worst, or NULL */
};

struct model {
    struct doc *map; /* NULL when there is none; the rest is then empty */
    struct graph graph;
    struct rule_facts *facts; /* one for each rule */
    ssize_t selected;         /* -1 when there are no rules */
    size_t marked;

    /* While the operator types, these lag by a moment. On a large map the findings always do. */
    struct compiled compiled;
    struct findings findings;
    long tokens;
    struct buf users;

    unsigned long shape;    /* grows when the graph needs a new layout */
    unsigned long analysis; /* grows when the lagging part is renewed */
};

/* Valid until a document changes. */
struct model *model_get(void) ALLOCATES;
/* Lets go of everything, marks included. */
void model_close(void);

void model_select(size_t rule);
void model_mark(size_t rule, bool marked);
/* The ids of the marked rules, or else of the selected one, in order. */
cJSON *model_targets(void) ALLOCATES;

/* How cards, the outline and the panels all show a rule. */
enum style model_kind_style(enum rule_kind kind);
/* Its signs: marked, unsaved, warned about. */
void model_put_signs(struct styled *out, const struct rule_facts *facts);
/* "enforced", "advisory" or "off", and whether it is locked. */
void model_put_standing(struct styled *out, const struct model *from, size_t rule);
