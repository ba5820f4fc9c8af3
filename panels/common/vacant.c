#include "panels/common/vacant.h"

#include "tui/canvas/pen.h"
#include "tui/text/wrap.h"

enum { WIDEST_ADVICE = 72 };

void vacant_draw(struct canvas canvas, const char *headline, const char *advice)
{
    int width = CLAMP(canvas.width, 1, WIDEST_ADVICE);
    int y = MAX((canvas.height - wrap_height(advice, width) - 1) / 2, 0);
    pen_centred(canvas, y++, STYLE_TEXT, headline);
    for (struct wrap_row row; *advice; advice += row.next) {
        row = wrap_row(advice, strlen(advice), width);
        AUTO_FREE char *line = xstrndup(advice, row.length);
        pen_centred(canvas, y++, STYLE_MUTED, line);
    }
}
