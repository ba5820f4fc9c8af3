/* Bringing documents in from files. */
#pragma once

#include "core/docs/doc.h"

struct import_options {
    bool trust;   /* approve what would otherwise be inert */
    bool replace; /* overwrite a different document of the same name */
};

/*
 * Imports files, and the YAML files inside folders; "-" is standard input. A file goes in whole
 * or not at all, and a bad one does not stop the others.
 *
 * Returns [{type, name, file, result, inert, warnings}], where result is "created", "replaced" or
 * "unchanged". Each failure adds to the array `problems` a message that starts "FILE:LINE: ".
 */
cJSON *import_paths(char *const *paths, size_t count, struct import_options options,
                    cJSON *problems) ALLOCATES;
