/*
 * One `levi import`, in a process of its own. Reading a repository takes many frames and needs the
 * store throughout, which rules out a worker.
 */
#pragma once

#include "core/formats/import.h"

struct errand;

/*
 * `entries` is import_paths' reports and then each problem as a string, and becomes the callback's.
 * `digest` is the same for equal entries. The errand is already gone.
 */
typedef void errand_fn(void *context, cJSON *entries, uint64_t digest);

struct errand *errand_start(const char *path, struct import_options options, errand_fn *done,
                            void *context);
/* Makes no callback. Accepts NULL. */
void errand_cancel(struct errand *errand);
