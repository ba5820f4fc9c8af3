/* Copying the store and the sandboxes out to one file and back, while other processes use it. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

/*
 * Opens the store and writes a checked copy, for the owner alone, all at once or not at all. It
 * replaces an earlier backup; with `force` any other file too, but never the store.
 */
bool backup_write(const char *path, bool force, struct error *err);

/* Set the first, and zero the rest. */
struct restoration {
    bool trusts_keys; /* keep even those app keys of which the present store knows nothing */

    char *kept;            /* the path of what was there, if anything was; the caller frees it */
    size_t sandboxes_left; /* as they are here, though the backup has them too */
    int64_t keys_left_out;
    int64_t purges_undone; /* made since the backup, in a memory that it has records of */
};

/*
 * Checks a backup and puts it in the store's place, which must not be open. Journalled drafts stay,
 * as do revocations and the sandboxes that exist here.
 */
bool backup_restore(const char *path, struct restoration *restoration, struct error *err);
