/* What the map editor's panels know about the selected map, worked out once for each change. */
#pragma once

#include "capabilities/lint/lint.h"
#include "core/chat/compile.h"
#include "core/maps/graph.h"
#include "tui/canvas/pen.h"

struct rule_facts {
    size_t number; /* its place among the cards in the compiled text; 0 when off, or prose */
    size_t span;   /* in the compiled text; 0 when it is off. See model_compiled */
    long tokens;   /* likewise */
    const cJSON *drafted, *saved, *trusted; /* compared only for the rules in view */
    bool off;
    bool prose; /* see layout_is_line */
    bool marked;
    char label;                    /* the key that picks it as a link's target */
    const struct finding *finding; /* its worst, or NULL */
};

struct map_model {
    struct doc *map; /* NULL when there is none; the rest is then empty */
    struct graph graph;
    struct rule_facts *facts; /* one for each rule */
    ssize_t selected;         /* -1 when there are no rules */
    size_t marked;
    size_t cards; /* the rules that are not prose */

    /* These lag by a moment while the operator types, and on a large map after any edit. */
    struct compiled compiled; /* see model_compiled */
    struct findings findings;
    long tokens;
    bool unchecked; /* just after a large map opens: there are no findings or tokens yet */
    struct buf users;

    unsigned long shape; /* grows when the graph needs a new layout */
};

/* Valid until a document changes. */
struct map_model *model_get(void) ALLOCATES;
/* The same, for what shows the compiled text or a rule's tokens: those then lag only typing. */
struct map_model *model_compiled(void) ALLOCATES;
/* Lets go of everything, marks included. */
void model_close(void);

void model_select(size_t rule);
void model_mark(size_t rule, bool marked);
/*
 * Gives the letters of `keys` to the rules nearest the selected one in the list, and takes all
 * others away. The view plays no part, so a letter typed ahead of a redraw means the same.
 */
void model_label(const char *keys);
/* The ids of the marked rules, or else of the selected one, in order. */
cJSON *model_targets(void) ALLOCATES;

/* How cards, the outline and the panels all show a rule. */
enum style model_kind_style(enum rule_kind kind);
bool model_by_agent(const struct rule_facts *facts);
bool model_enforced(const struct rule_facts *facts);
/* Its signs: marked, unsaved, warned about. */
void model_put_signs(struct styled *out, const struct rule_facts *facts);
/* "enforced", "advisory" or "off", and whether it is locked. */
void model_put_standing(struct styled *out, const struct map_model *from, size_t rule);
