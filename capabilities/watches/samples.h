/* The recent past of each metric, in the store. Only changes are kept, and only so many. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SAMPLE_MS = 5000, MOST_SAMPLES = 720 };

/* It is `value` from `time` on, having reached `peak` since the last call. NAN is not known. */
void samples_add(const char *metric, int64_t time, double value, double peak);

/*
 * Fills `count` columns, the last of which holds `now`, with the greatest value in each. A column
 * is `column_ms` long, a multiple of SAMPLE_MS. Nothing is known after `until`. Returns how many
 * come before the first that is known.
 */
size_t samples_read(const char *metric, double *columns, size_t count, int64_t column_ms,
                    int64_t now, int64_t until);
