/* Files that go with a message. */
#pragma once

#include "core/chat/message.h"

enum { ATTACH_TEXT_LIMIT = 4 << 20, ATTACH_IMAGE_LIMIT = 16 << 20 };

/* The path with a leading "~/" spelt out. */
char *attach_expand(const char *path) ALLOCATES;
/* Adds a UTF-8 text file, or a PNG, JPEG, GIF or WebP image. The message calls it `typed`. */
bool attach_file(struct message *message, const char *file, const char *typed, struct error *err);
/* The same, but a large file is left for attach_read_rest, which turn_start has done off the loop.
 */
bool attach_soon(struct message *message, const char *file, const char *typed, struct error *err);
bool attach_has_unread(const struct message *message);
bool attach_read_rest(struct message *message, struct error *err);
/* attach_file's check, for text that came some other way. Drops a byte-order mark. */
bool attach_check_text(struct buf *bytes, struct error *err);
/* attach_file, for what is already read. It may change `bytes`. */
bool attach_bytes(struct message *message, const char *name, struct buf *bytes, struct error *err);
