/* A rule as Markdown, placed as its `layout` says. Without one it is a plain bullet. */
#pragma once

#include "core/base/json.h"

/* The most that the schema allows for `gap` and `hang`. */
enum { LAYOUT_LIMIT = 100 };

bool layout_is_prose(const cJSON *rule);
const char *layout_mark(const cJSON *rule);
/* The blank lines between two rules. `previous` is NULL for the first. */
long layout_gap(const cJSON *previous, const cJSON *rule);

/* Mark, label, text and reason, with no line end. `label` may be NULL. */
void layout_put(struct buf *out, const cJSON *rule, const char *label);
/* The same without the mark. Later lines hang, so that they cannot pass for another rule. */
void layout_put_words(struct buf *out, const cJSON *rule, const char *label, const char *joint,
                      size_t hang);
/* The reverse of hanging: takes up to `hang` spaces off each later line that has words. */
char *layout_unhung(const char *start, const char *end, size_t hang) ALLOCATES;

const char *layout_next_line(const char *line);
bool layout_blank_line(const char *line);
