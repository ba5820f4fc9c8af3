/*
 * A text file as a model sees it: UTF-8, with LF line ends and no byte order mark. And the way
 * back, which keeps what the model could not see. A `file` is its bytes, among which is no NUL.
 */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

/* Appends it as it is seen. Keys are still in it. */
void plain_view(struct buf *out, const char *file, size_t length);

/* The file with `content` as its text. Lines that stay as they were seen keep their bytes. */
bool plain_rewrite(struct buf *out, const char *file, const char *content, struct error *err);
/* The file with the only occurrence of `old` replaced. A refusal may quote the file. */
bool plain_edit(struct buf *out, const char *file, const char *old, const char *new,
                struct error *err);

/* How many known keys it holds. */
size_t plain_keys(const char *file);
