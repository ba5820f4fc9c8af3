/*
 * One `levi import`, in a process of its own. Reading a repository takes many frames and needs the
 * store throughout, which rules out a worker.
 */
#pragma once

#include "core/formats/import.h"

struct importer;

/*
 * `entries` is import_paths' reports and then each problem as a string, and becomes the callback's.
 * `digest` is the same for equal entries. The importer is already gone.
 */
typedef void importer_fn(void *context, cJSON *entries, uint64_t digest);

struct importer *importer_start(const char *path, struct import_options options, importer_fn *done,
                                void *context);
/* Makes no callback. Accepts NULL. */
void importer_cancel(struct importer *importer);
