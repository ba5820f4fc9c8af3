/* A growable string. All zeros is empty; once allocated, `data` always ends in a NUL. */
#pragma once

#include <stdarg.h>

#include "core/base/mem.h"

struct buf {
    char *data;
    size_t length, room;
};

void buf_add(struct buf *buf, const char *bytes, size_t length);
void buf_put(struct buf *buf, const char *text);
void buf_char(struct buf *buf, char c);
void buf_format(struct buf *buf, const char *format, ...) PRINTF(2, 3);
void buf_vformat(struct buf *buf, const char *format, va_list args) PRINTF(2, 0);
/* In a function that takes (..., format, ...): appends what its caller's arguments spell. */
#define BUF_ARGUMENTS(buf, format)                                                                 \
    do {                                                                                           \
        va_list arguments_;                                                                        \
        va_start(arguments_, format);                                                              \
        buf_vformat(buf, format, arguments_);                                                      \
        va_end(arguments_);                                                                        \
    } while (0)
/* Appends `text`, after `separator` unless the buffer is empty. */
void buf_join(struct buf *buf, const char *separator, const char *text);

/* Replaces `removed` bytes at `at`. `bytes` must not point into the buffer. */
void buf_splice(struct buf *buf, size_t at, size_t removed, const char *bytes, size_t length);
/* Shortens the buffer to at most `length` bytes. */
void buf_cut(struct buf *buf, size_t length);

/* Never NULL. Valid until the next change. */
static inline const char *buf_text(const struct buf *buf)
{
    return buf->data ? buf->data : "";
}

/* Hands the string to the caller and leaves the buffer empty. */
char *buf_take(struct buf *buf) ALLOCATES;
void buf_free(struct buf *buf);
#define AUTO_BUF __attribute__((cleanup(buf_free)))
