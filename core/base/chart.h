/*
 * Bars and sparklines as text, on a scale from zero. Anything above zero shows, however small, and
 * NAN is a value that is not known, which shows as "?". `ascii` is for where there are no blocks.
 */
#pragma once

#include "core/base/buf.h"

/* Appends exactly `width` columns, which `most` fills. */
void chart_bar(struct buf *out, double value, double most, int width, bool ascii);
/* Appends a column for each value, the greatest at full height. */
void chart_spark(struct buf *out, const double *values, size_t count, bool ascii);
/* The same, where `most` is full height. */
void chart_spark_to(struct buf *out, const double *values, size_t count, double most, bool ascii);
/* A `most` that leaves a gap above the greatest, for sparklines on neighbouring rows. */
double chart_ceiling(const double *values, size_t count);
/* The greatest that is known, or 0. */
double chart_most(const double *values, size_t count);
