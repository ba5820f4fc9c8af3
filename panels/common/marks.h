/* How every panel shows what is unsaved, what an agent did, and differences. */
#pragma once

#include "core/docs/draft.h"
#include "tui/canvas/pen.h"

/* The style to draw that field in; `otherwise` unless an agent changed it. */
enum style marks_style(struct doc *doc, const char *path, enum style otherwise);
/* Writes the sign and a space, or two spaces. */
void marks_put(struct pen *pen, struct doc *doc, const char *path);
/* The sign with a word or two, for a frame. */
void marks_status(struct styled *out, struct doc *doc, const char *path);

/* The document's name as it is drafted. */
const char *marks_name(struct doc *doc);
/* Appends a diff from diff_documents, in colour. */
void marks_diff(struct styled *out, const char *diff);
/* At the right of the row: the time of day if it is recent, and otherwise the date too. */
void marks_put_time(struct pen *pen, int64_t milliseconds);
/* Appends a length of time, such as 12 ms or 1.5 s. */
void marks_duration(struct styled *out, enum style style, int64_t ms);
/* Whether a refusal only says that the operator cancelled, which needs no alarm. */
bool marks_cancelled(const char *refusal);
/* Takes a gap with a vertical line in it off the left of the canvas. */
void marks_divide(struct canvas *canvas);
/* A count such as 412, 2.1k or 32k. Valid until the fourth call after. */
const char *marks_count(long count);
/* Appends a value as a form shows it: text as it is, a list joined, a policy in words. */
void marks_value(struct buf *out, const cJSON *value);

struct marked_lines {
    struct marked_line {
        size_t start, end;
    } * at;
    size_t count, room;
};
/* The lines of a text field that an agent added or changed. Free it with VEC_FREE. */
struct marked_lines marks_agent_lines(struct doc *doc, const char *field);
