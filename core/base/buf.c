#include "core/base/buf.h"

#include <stdio.h>

#include "core/base/text.h"

static void reserve(struct buf *buf, size_t extra)
{
    if (buf->data && buf->length + extra < buf->room)
        return;
    buf->room = MAX(buf->room * 2, buf->length + extra + 32);
    buf->data = xrealloc(buf->data, buf->room);
    buf->data[buf->length] = '\0';
}

void buf_add(struct buf *buf, const char *bytes, size_t length)
{
    reserve(buf, length);
    if (length)
        memcpy(buf->data + buf->length, bytes, length);
    buf->length += length;
    buf->data[buf->length] = '\0';
}

void buf_put(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_char(struct buf *buf, char c)
{
    reserve(buf, 1);
    buf->data[buf->length++] = c;
    buf->data[buf->length] = '\0';
}

static bool cuts_text(const char *format)
{
    for (const char *at = format; (at = strstr(at, "%.")); at++) {
        size_t digits = strspn(at + 2, "0123456789");
        if (digits && at[2 + digits] == 's')
            return true;
    }
    return false;
}

/* A precision, as in "%.40s", counts bytes, and so may have cut a character in two. */
static void drop_split_characters(struct buf *buf, size_t at)
{
    while ((at += text_valid(buf->data + at, buf->length - at)) < buf->length) {
        if (text_starts(buf->data + at, TEXT_NUL))
            at += strlen(TEXT_NUL);
        else
            buf_splice(buf, at, 1, "", 0);
    }
}

void buf_vformat(struct buf *buf, const char *format, va_list args)
{
    reserve(buf, 64);
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(buf->data + buf->length, buf->room - buf->length, format, args);
    if (length < 0)
        die("cannot format \"%s\"", format);
    if ((size_t)length >= buf->room - buf->length) {
        reserve(buf, (size_t)length);
        vsnprintf(buf->data + buf->length, buf->room - buf->length, format, again);
    }
    va_end(again);
    buf->length += (size_t)length;
    if (cuts_text(format))
        drop_split_characters(buf, buf->length - (size_t)length);
}

void buf_format(struct buf *buf, const char *format, ...)
{
    BUF_ARGUMENTS(buf, format);
}

void buf_join(struct buf *buf, const char *separator, const char *text)
{
    if (buf->length)
        buf_put(buf, separator);
    buf_put(buf, text);
}

void buf_splice(struct buf *buf, size_t at, size_t removed, const char *bytes, size_t length)
{
    reserve(buf, length);
    memmove(buf->data + at + length, buf->data + at + removed, buf->length - at - removed + 1);
    if (length)
        memcpy(buf->data + at, bytes, length);
    buf->length = buf->length + length - removed;
}

void buf_cut(struct buf *buf, size_t length)
{
    if (length < buf->length) {
        buf->length = length;
        buf->data[length] = '\0';
    }
}

char *buf_take(struct buf *buf)
{
    char *text = buf->data ? buf->data : xstrdup("");
    *buf = (struct buf){0};
    return text;
}

void buf_free(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}
