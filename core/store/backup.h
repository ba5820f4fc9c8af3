/* Copying the whole store out to one file and back, while other processes use it. */
#pragma once

#include "core/base/error.h"

/*
 * Opens the store and writes a checked copy, for the owner alone, all at once or not at all. It
 * replaces an earlier backup; with `force` any other file too, but never the store.
 */
bool backup_write(const char *path, bool force, struct error *err);

/*
 * Checks a backup and puts it in the store's place, which must not be open. Journalled drafts stay.
 * *kept, which the caller frees, becomes the path of what was there, if anything was.
 */
bool backup_restore(const char *path, char **kept, struct error *err);
