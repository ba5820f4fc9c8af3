/* What a run's file tools wrote, and taking it back. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

/*
 * The files that a run wrote, in the order of their first write. The caller owns the array:
 * [{path, change: "created" or "changed", added, removed, undone}]. Reads no file.
 */
cJSON *undo_files(int64_t run) ALLOCATES;
/* How many of them are not undone. */
size_t undo_pending(int64_t run);
/* Appends what the run's writes to one of them changed, as from diff_texts. */
void undo_diff(struct buf *out, int64_t run, const char *path);

/*
 * Takes back a run's writes, keeping later changes by anyone else. It may be repeated. Fails,
 * having changed nothing, for a run that is unknown or still going. Otherwise the caller owns the
 * report:
 *
 *     complete   false if a file was left
 *     message    a sentence or two for the user, which say so if commands are not covered
 *     commands   whether the run ran any
 *     files      [{path, outcome: "restored", "merged", "removed" or "left", reason if left}]
 */
cJSON *undo_run(int64_t run, struct error *err);
/* The same, off the loop. Unless it fails, `done` comes from the loop, and borrows the report. */
bool undo_start(int64_t run, void (*done)(int64_t run, const cJSON *report), struct error *err);
