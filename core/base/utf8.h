/* Writing UTF-8. text.h reads it. */
#pragma once

#include <utf8proc.h>

#include "core/base/buf.h"

/* Appends one character. */
static inline void utf8_put(struct buf *out, int32_t code)
{
    utf8proc_uint8_t bytes[4];
    buf_add(out, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}
