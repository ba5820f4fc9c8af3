/* What the files of rules have in common: Markdown, perhaps under front matter. */
#pragma once

#include "core/formats/foreign/front.h"

struct rule_file {
    const struct format *format;
    const char *scope; /* the key that holds the patterns of the files that it is about */
    /* Adds to `keys` what its program needs, and writes them as front matter. */
    void (*write_front)(struct buf *out, cJSON *keys, const cJSON *patterns);
};

/*
 * `stem` is the length of the file's name without its ending; 0 for a name such as AGENTS.md,
 * which many files share, so that the map is named after its folders.
 */
bool rule_file_read(const struct rule_file *file, struct intake *intake, size_t stem,
                    struct error *err);
void rule_file_write(const struct rule_file *file, struct outlet *outlet);

/* FIT_CONTENT when the front matter has this key. `text` may be NULL. */
enum fit rule_file_fits_key(const char *text, const char *key);
