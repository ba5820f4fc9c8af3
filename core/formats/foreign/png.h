/* The text that a PNG file carries beside its picture. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

/* Only the start of the signature, so that a file with converted line ends is still known. */
#define PNG_MAGIC "\x89PNG"

/*
 * An object of the text chunks by keyword, in lower case; a compressed one is null. The caller
 * owns it. Fails on a file that is cut short or damaged anywhere.
 */
cJSON *png_texts(const struct buf *file, struct error *err);
/* Of a chunk's type and data. */
uint32_t png_checksum(const char *bytes, size_t length);
