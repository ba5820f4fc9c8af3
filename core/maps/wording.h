/*
 * How binding a piece of someone's Markdown is, judged by its English. Whatever is in doubt is
 * context, which is compiled just as it was written.
 */
#pragma once

#include "core/maps/graph.h"

/* The kind that a text's own opening states, as "Don't" does; RULE_KINDS when it states none. */
enum rule_kind wording_kind(const char *text);
/* Whether it has a "should", an "if possible" or the like. */
bool wording_hedges(const char *text);
/* The kind in a leading "NEVER: " or the like, which is then skipped; otherwise RULE_KINDS. */
enum rule_kind wording_take_label(const char **text);

/* The headings, lead-ins and bullets above the next rule. All zeros is the top of a file. */
struct leads {
    struct lead {
        size_t depth;
        enum rule_kind gives; /* RULE_KINDS when it leaves the kind to each bullet */
    } at[32];
    size_t count;
};

/* The kind that a reader would take the next rule for, going by its text and layout. */
enum rule_kind wording_next(struct leads *leads, const cJSON *rule);
