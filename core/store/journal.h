/*
 * Unsaved work, kept apart from saved documents. Each entry belongs to the process that wrote
 * it, and passes to another only once that process has ended.
 */
#pragma once

#include "core/base/json.h"

/* Entries of `levi call`, which outlive each call and are never taken up by a HUD. */
#define JOURNAL_CALL "call"

/* Starts journalling as `owner`: peers_name(), or JOURNAL_CALL. Until then nothing is kept. */
void journal_own(const char *owner);

/* The entry as it should now stand, or NULL to remove it. The journal frees it. */
typedef cJSON *journal_fn(void *context);

/* Has the entry written within 200 ms. `context` must last as long as the process. */
void journal_touch(const char *key, journal_fn *produce, void *context);
/* Touches every entry again, for when the store may have lost ours. */
void journal_renew(void);
/* Writes what is waiting. On failure it stays waiting, and is tried every two seconds. */
bool journal_flush(struct error *err);
/* An entry that a later purge than this one has edited is not written over. */
void journal_follow_purge(int64_t tombstone);
/* Removes our entry, as part of the caller's transaction. */
void journal_forget(const char *key);

/* Our entry, or else the latest of an ended process, which becomes ours. NULL for none. */
cJSON *journal_take(const char *key);
/* Every process's entries whose keys start with `prefix`: [{key, owner, data}], oldest first. */
cJSON *journal_list(const char *prefix) ALLOCATES;
