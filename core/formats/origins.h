/* Which file a document was read from or written to, and what that file then held. */
#pragma once

#include "core/formats/format.h"

/* The path with its folder resolved. The file itself need not exist, and may be a link. */
char *origin_absolute(const char *path) ALLOCATES;

/* `sole` says that the file holds only this document, so that writing back cannot lose another. */
void origin_note(const char *id, long revision, const char *path, const struct format *format,
                 uint64_t hash, bool sole);
/* Whether we have read or written just these bytes there, for this document alone. */
bool origin_unchanged(const struct doc *doc, const char *path, uint64_t hash);
/* The document that stands as it did when its file last held these bytes, or NULL. */
struct doc *origin_in_step(const char *path, const struct format *format, uint64_t hash);

/* The latest file that holds only this document, or NULL. The caller owns the path. */
char *origin_latest(const struct doc *doc, const struct format **format);
/* An array of the files that we wrote under a folder. */
cJSON *origins_under(const char *folder) ALLOCATES;
/* Whether a file is still just as we read or wrote it, for any document. */
bool origin_is_ours(const char *path, uint64_t hash);
