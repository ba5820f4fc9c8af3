/* What the files of rules have in common: Markdown, perhaps under front matter. */
#pragma once

#include "core/formats/foreign/front.h"

struct rule_file {
    const char *scope; /* the key that holds the patterns of the files that it is about */
    /* Adds to `keys` what its program needs, and writes them as front matter. */
    void (*write_front)(struct buf *out, cJSON *keys, const cJSON *patterns);
    /*
     * The length of the file's name without its ending; 0 for a name such as AGENTS.md, which many
     * files share, so that the map is named after its folders. By default, up to the last dot.
     */
    size_t (*stem)(const char *path);
    bool seldom_front; /* it gets front matter only if it came with some */
};

/* For a format whose `traits` are these. */
bool rule_file_read(struct intake *intake, struct error *err);
void rule_file_write(struct outlet *outlet);
/* The default `stem`. */
size_t rule_file_stem(const char *path);

/* FIT_CONTENT when the front matter has this key. `text` may be NULL. */
enum fit rule_file_fits_key(const char *text, const char *key);
