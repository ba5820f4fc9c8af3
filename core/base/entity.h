/* Character references: every numeric one, and the names that turn up in prose. */
#pragma once

#include "core/base/buf.h"

/* Appends what `&name;` or `&#number;` stands for, or the reference itself when it is unknown. */
void entity_decode(struct buf *out, const char *reference, size_t length);
