/* The one compiler: documents into the words that a model is told. */
#pragma once

#include "core/docs/refs.h"
#include "core/maps/graph.h"

/* The compiler's own words, by which an exported map is read back. */
#define COMPILED_TITLE "# Rules: "
#define COMPILED_SCOPE "These apply to files that match: "
#define COMPILED_TOOLS "Tools for this: "
#define COMPILED_BLOCKS "Calls to these are refused: "
/* What stands before and after "rule 2". */
extern const char *const compiled_link_words[LINK_KINDS][2];

/* Where a stretch of the text came from. Spans are in order and cover every line with words. */
struct span {
    size_t start, end;
    struct doc *doc; /* NULL for a page's briefing, and for a skill that is not the user's */
    char *path;      /* the field, as in path.h; without a document, see span_source */
};

/* For people. Borrowed from the span. */
struct span_source {
    const char *type, *name, *field;
    const char *layer; /* of a skill; otherwise NULL */
};
struct span_source span_source(const struct span *span);

/* The id of the rule that it came from, or NULL. */
const char *span_rule(const struct span *span);

struct compiled {
    struct buf text;
    VEC(struct span) spans;
};

void compiled_free(struct compiled *compiled);
#define AUTO_COMPILED __attribute__((cleanup(compiled_free)))

struct compiled compile_map(struct doc *map, struct view view);

/*
 * The MEMORY and AGENTS.md of the view's project, the persona's prompt, its maps, the maps bound to
 * the open pages, the index of its skills, and then those pages' briefings. `pages` is [{surface,
 * briefing}], and may be NULL.
 */
struct compiled compile_persona(struct doc *persona, struct view view, const cJSON *pages);
/*
 * The same for a reader that cannot load our skills, such as another program. Here `persona` may
 * be NULL, for the pages alone.
 */
struct compiled compile_without_skills(struct doc *persona, struct view view, const cJSON *pages);

/*
 * The maps that a turn loads, each once: those that `persona` (a body, or NULL) names, then those
 * with an approved binding to one of `pages`. Free it with VEC_FREE.
 */
struct users compile_active_maps(const cJSON *persona, struct view view, const cJSON *pages);
