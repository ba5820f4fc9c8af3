/* What the readers and writers share: names, a prompt, sampling, and what is kept for export. */
#pragma once

#include "core/formats/format.h"

/* The key, in a format's extras, of the file's comment lines. */
#define ROLE_COMMENTS "#"

/* The file's name without its extension, and the name of its folder. */
char *role_stem(const char *path) ALLOCATES;
char *role_folder(const char *path) ALLOCATES;
bool role_is_in(const char *path, const char *folder);

/* Adds a persona to the intake, which owns it. Its prompt is `head` and then `tail`. */
cJSON *role_add(struct intake *intake, const char *name, const char *head, const char *tail);
/* Sets a numeric field, unless `value` is not a number that the field can hold. */
bool role_take_number(cJSON *body, const char *field, const cJSON *value);
/* Moves such a number from `keys` to the field of the same name. */
void role_move_number(cJSON *body, const char *field, cJSON *keys);
/* The policy that allows only these names. */
cJSON *role_allowing(const cJSON *names) ALLOCATES;
/* Adds the comments of some YAML to `kept`, up to any slip in it. */
void role_keep_comments(cJSON *kept, const char *yaml, size_t length);
/* Copies `kept` into the persona's extras, unless it is empty. */
void role_keep(cJSON *body, const struct format *format, const cJSON *kept);

/* The compiled prompt, trimmed, without `tail`. NULL if the persona's no longer ends in that. */
char *role_without_tail(const struct outlet *outlet, const char *tail);
/* A copy of the outlet's extras. */
cJSON *role_kept(const struct outlet *outlet) ALLOCATES;
/* Writes the comments that `kept` has, and removes them from it. */
void role_write_comments(struct buf *out, cJSON *kept);
