/*
 * A text file as a model sees it: UTF-8, with LF line ends and no byte order mark. And the way
 * back, which keeps what the model could not see. A `file` is its bytes, among which is no NUL.
 * All of it may be used on a worker.
 */
#pragma once

#include "core/base/json.h"

/* Appends it as it is seen. Keys are still in it. */
void plain_view(struct buf *out, const char *file, size_t length);

/* The file with `content` as its text. Lines that stay as they were seen keep their bytes. */
bool plain_rewrite(struct buf *out, const char *file, const char *content, struct error *err);
/* The file with the only occurrence of `old` replaced. A refusal may quote the file. */
bool plain_edit(struct buf *out, const char *file, const char *old, const char *new,
                struct error *err);

/* Appends the file with "[key]" for each of `keys`, which are as from secrets_known. */
void plain_mask(struct buf *out, const char *file, const cJSON *keys);
/*
 * The way back: appends `text`, a changed copy of `masked`, with the keys of `file` where they
 * were. Refuses if a line that holds one has changed.
 */
bool plain_unmask(struct buf *out, const char *file, const char *masked, const char *text,
                  struct error *err);

/* Lines. */
struct churn {
    size_t added, removed;
};

/* Compares two files as they are seen, and appends what diff_texts would. `out` may be NULL. */
struct churn plain_compare(struct buf *out, const char *before, const char *after);
