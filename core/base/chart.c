#include "core/base/chart.h"

#include <math.h>

enum { EIGHTHS = 8 };

/* From 0, which only nothing gets, to `steps`. */
static int step_of(double value, double most, int steps)
{
    if (!(value > 0))
        return 0;
    return value < most ? MAX((int)(value / most * steps + 0.5), 1) : steps;
}

void chart_bar(struct buf *out, double value, double most, int width, bool ascii)
{
    static const char *const blocks[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int fine = ascii ? 1 : EIGHTHS, left = step_of(value, most, width * fine);
    for (int column = 0; column < width; column++) {
        int filled = MIN(left, fine);
        left -= filled;
        buf_put(out, isnan(value) && !column ? "?" : ascii && filled ? "#" : blocks[filled]);
    }
}

void chart_spark(struct buf *out, const double *values, size_t count, bool ascii)
{
    chart_spark_to(out, values, count, chart_most(values, count), ascii);
}

void chart_spark_to(struct buf *out, const double *values, size_t count, double most, bool ascii)
{
    static const char *const blocks[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const plain[] = {".", "_", "-", "=", "#"};
    for (size_t i = 0; i < count; i++)
        buf_put(out, isnan(values[i]) ? "?"
                     : ascii          ? plain[step_of(values[i], most, (int)COUNT(plain) - 1)]
                                      : blocks[step_of(values[i], most, EIGHTHS)]);
}

double chart_most(const double *values, size_t count)
{
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = values[i] > most ? values[i] : most;
    return most;
}

double chart_ceiling(const double *values, size_t count)
{
    return chart_most(values, count) * EIGHTHS / (EIGHTHS - 1);
}
