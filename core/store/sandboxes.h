/* Sandbox projects' files, which are ours to keep, in a backup's own table. */
#pragma once

#include "core/store/dbfile.h"

/* Adds every sandbox's folders, files and links to a copy of the store. */
struct dbfault sandboxes_pack(sqlite3 *copy);
/*
 * Takes them out of a copy again, and makes each sandbox that is missing here, whole or not at all.
 * One that exists is left as it is, and counted in *left.
 */
struct dbfault sandboxes_unpack(sqlite3 *copy, size_t *left);
