/* Reading and changing the file at a place that confine_find gave. Messages name the path. */
#pragma once

#include "core/base/buf.h"
#include "core/projects/confine.h"

/* The largest file that is written, and so the largest that undo keeps. */
enum { PLACE_WRITE_LIMIT = 4 << 20 };

/* Appends its bytes. Refuses a folder, and a file of more than `limit`, which is in whole MiB. */
bool place_read(const struct place *place, size_t limit, struct buf *out, struct error *err);

/* How many folders a write would make. */
size_t place_missing(const struct place *place);
/*
 * A write has three steps, of which the first and the last are slow. The first makes any missing
 * folders, and writes durably to a spare file that is named after `tag`. That has the old file's
 * owner, mode, ACL and extended attributes.
 */
bool place_prepare(const struct place *place, const char *tag, const char *text, struct error *err);
/* Renames the spare file into place. Refuses if the file changed since it was found. */
bool place_commit(const struct place *place, const char *tag, struct error *err);
/* Makes that survive the power failing. */
void place_settle(const struct place *place);
bool place_remove(const struct place *place, struct error *err);
/* After a failure: removes the spare file, then the last `folders` above `path` if empty. */
void place_tidy(const struct confine *root, const char *path, const char *tag, size_t folders);
