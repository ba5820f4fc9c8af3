/* Base64, in the standard alphabet. */
#pragma once

#include "core/base/buf.h"

/* Appends one padded line. */
void base64_encode(struct buf *out, const char *bytes, size_t length);
/* Appends the bytes. White space is passed over, and the padding may be missing. */
bool base64_decode(struct buf *out, const char *text, size_t length);
