/* Finding the files to import, and reading each into documents. */
#pragma once

#include "core/formats/format.h"

struct source {
    char *shown; /* the path as the user gave it */
    char *path;  /* absolute; "" for standard input */
    const struct format *format;
    bool placed;   /* found in a folder, where its format belongs */
    uint64_t hash; /* of its bytes */
    cJSON *documents, *notes, *notes_by_name;
    struct error problem; /* starts with "LINE: " or a space; empty when it was read */
};

struct sources {
    struct source *at;
    size_t count, room;
};

/*
 * Adds a file, standard input ("-"), or the files of known formats in a folder and below it.
 * `format` settles what they are, and may be NULL.
 */
void sources_add(struct sources *sources, const char *path, const struct format *format);
void sources_free(struct sources *sources);
