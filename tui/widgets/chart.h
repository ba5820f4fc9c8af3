/* The charts of core/base/chart.h, in the glyphs that this terminal has. */
#pragma once

#include "tui/canvas/styled.h"

void chart_put_bar(struct styled *out, enum style style, double value, double most, int width);
/* What is zero or unknown is muted. */
void chart_put_spark(struct styled *out, enum style style, const double *values, size_t count);
void chart_put_spark_to(struct styled *out, enum style style, const double *values, size_t count,
                        double most);
