/* Bringing documents in from files. */
#pragma once

#include "core/formats/format.h"

struct import_options {
    bool trust;                /* approve what would otherwise be inert, and let a policy widen */
    bool replace;              /* overwrite a different document of the same name */
    bool preview;              /* write nothing, and give each report a `diff` */
    const struct format *from; /* NULL to recognise each file */
};

/*
 * Imports files, and the known files in folders; "-" is standard input. A file goes in whole or
 * not at all, and a bad one does not stop the others.
 *
 * Returns [{type, name, file, format, result, inert, warnings}], where result is "created",
 * "replaced" or "unchanged", and `inert_fields` names what waits for approval. Each failure adds to
 * the array `problems` a message that starts "FILE:LINE: ".
 */
cJSON *import_paths(char *const *paths, size_t count, struct import_options options,
                    cJSON *problems) ALLOCATES;
