/* Markdown with front matter, as people really write it. */
#pragma once

#include "core/formats/format.h"

enum { FRONT_LIMIT = 64 << 10, FRONT_NAMES = 1000 };

struct front {
    cJSON *keys;      /* an object, perhaps empty; its scalars are text until yaml_type */
    const char *body; /* in the text, past the front matter and the blank lines after it */
    bool too_large;   /* it has more than FRONT_LIMIT bytes, and so was left in the body */
};

#define AUTO_FRONT __attribute__((cleanup(front_free)))

/*
 * Never fails. A key whose lines are not valid YAML gets them as its text. A text that opens with
 * `---` and has no keys there, or never closes it, is all body.
 */
struct front front_read(const char *text);
void front_free(struct front *front);
/* Refuses what was too large. The message starts with "LINE: ". */
bool front_check(const struct front *front, struct error *err);
/* Adds the comments, from the text that was read, as a list under the key "#". */
void front_keep_comments(struct front *front, const char *text);

/* A list written as YAML, or as a string parted by commas or else spaces outside brackets. */
cJSON *front_list(const cJSON *value) ALLOCATES;
/* Refuses a list, in either form, of more than FRONT_NAMES tools. `value` may be NULL. */
bool front_check_tools(const cJSON *value, struct error *err);

/* Front matter, if there are any keys, then the body and a line end. */
void front_write(struct buf *out, const cJSON *keys, const char *body);
/* The same for an empty `out` and at least one key. It takes the kept comments out of `keys`. */
void front_write_commented(struct buf *out, cJSON *keys, const char *body);
