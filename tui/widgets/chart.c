#include "tui/widgets/chart.h"

#include "core/base/chart.h"
#include "tui/terminal/looks.h"
#include "tui/text/glyph.h"

/* The console's fonts have no eighths either. */
static bool lacks_blocks(void)
{
    return looks_glyphs() != GLYPHS_UNICODE;
}

void chart_put_bar(struct styled *out, enum style style, double value, double most, int width)
{
    AUTO_BUF struct buf bar = {0};
    chart_bar(&bar, value, most, width, lacks_blocks());
    styled_put(out, value > 0 ? style : STYLE_MUTED, buf_text(&bar));
}

void chart_put_spark(struct styled *out, enum style style, const double *values, size_t count)
{
    chart_put_spark_to(out, style, values, count, chart_most(values, count));
}

void chart_put_spark_to(struct styled *out, enum style style, const double *values, size_t count,
                        double most)
{
    AUTO_BUF struct buf line = {0};
    chart_spark_to(&line, values, count, most, lacks_blocks());
    for (size_t i = 0, at = 0; i < count; i++) {
        size_t bytes = glyph_at(line.data + at, line.length - at, 0).bytes;
        styled_add(out, values[i] > 0 ? style : STYLE_MUTED, line.data + at, bytes);
        at += bytes;
    }
}
