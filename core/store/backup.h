/* Copying the store and the sandboxes out to one file and back, while other processes use it. */
#pragma once

#include "core/base/error.h"

/*
 * Opens the store and writes a checked copy, for the owner alone, all at once or not at all. It
 * replaces an earlier backup; with `force` any other file too, but never the store.
 */
bool backup_write(const char *path, bool force, struct error *err);

/*
 * Checks a backup and puts it in the store's place, which must not be open. Journalled drafts stay.
 * *kept, which the caller frees, becomes the path of what was there, if anything was. So do the
 * sandboxes that exist here, and *left counts those of which the backup has a copy too.
 */
bool backup_restore(const char *path, char **kept, size_t *left, struct error *err);
