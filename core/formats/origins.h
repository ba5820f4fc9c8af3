/* Which file a document was read from or written to, and what that file then held. */
#pragma once

#include "core/formats/format.h"

/* The path with its folder resolved. The file itself need not exist, and may be a link. */
char *origin_absolute(const char *path) ALLOCATES;

/* `sole` says that the file holds only this document, so that writing back cannot lose another. */
void origin_read(const char *id, long revision, const char *path, const struct format *format,
                 uint64_t hash, bool sole);
void origin_written(const struct doc *doc, const char *path, const struct format *format,
                    uint64_t hash);
void origin_forget(const char *path);
/* Whether that file is the document's. `format`, if given, becomes the one to write, or NULL. */
bool origin_holds(const struct doc *doc, const char *path, const struct format **format);
/* Whether we have read or written just these bytes there, by any link, for this document alone. */
bool origin_unchanged(const struct doc *doc, const char *path, uint64_t hash);
/* The document that stands as it did when its file last held these bytes, or NULL. */
struct doc *origin_in_step(const char *path, const struct format *format, uint64_t hash);

/* The file that it was last read from, or else first written to, or NULL. The caller owns it. */
char *origin_latest(const struct doc *doc, const struct format **format);
/* An array of the files that we read or wrote under a folder. */
cJSON *origins_under(const char *folder) ALLOCATES;
/* Whether a file is still just as we read or wrote it, for any document. */
bool origin_is_ours(const char *path, uint64_t hash);
