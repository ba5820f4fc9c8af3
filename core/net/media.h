/* A response's body as text, by its Content-Type. A type may be NULL. Safe on a worker. */
#pragma once

#include "core/base/buf.h"

/* Whether the type's name has this word in it, such as "json". */
bool media_is(const char *type, const char *word);
/*
 * Appends the body, which a NUL must follow, as UTF-8. Its encoding is that of a byte order mark,
 * of the type, or of a declaration in markup; else UTF-8 if it fits, and Windows-1252 if not. False
 * if it is not text.
 */
bool media_text(struct buf *out, const char *type, const char *bytes, size_t length);
