#include "tests/tui/drawing.h"

#include <locale.h>
#include <utf8proc.h>

#include "tests/support/dice.h"

static struct grid grid;

struct canvas drawing_start(int width, int height)
{
    if (!grid.cells)
        check_system(setlocale(LC_CTYPE, "C.UTF-8") != NULL, "choose the C.UTF-8 locale");
    return grid_reset(&grid, width, height);
}

static void add_code(struct buf *out, int32_t code)
{
    utf8proc_uint8_t bytes[4];
    if (code > 0)
        buf_add(out, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}

const char *drawing_text(void)
{
    static struct buf text;
    buf_cut(&text, 0);
    const struct cell *cell = grid.cells;
    for (int y = 0; y < grid.height; y++) {
        buf_put(&text, y ? "\n" : "");
        for (int x = 0; x < grid.width; x++, cell++) {
            add_code(&text, cell->code ? cell->code : ' ');
            for (size_t i = 0; i < CELL_MARKS; i++)
                add_code(&text, cell->marks[i]);
        }
        while (text.length && text.data[text.length - 1] == ' ')
            buf_cut(&text, text.length - 1);
    }
    return buf_text(&text);
}

enum style drawing_style(int x, int y)
{
    return grid.cells[y * grid.width + x].style;
}

size_t drawing_random(size_t limit)
{
    static struct dice dice = {2027};
    return dice_roll(&dice, limit);
}

void drawing_awkward(struct buf *out, size_t count)
{
    static const char *const pieces[] = {
        "a",
        "word",
        "unbreakable-and-long",
        " ",
        " ",
        "   ",
        "\n",
        "\t",
        "北京",
        "。",
        "한글",
        "e\u0301",
        "\u0301",
        "👨\u200d👩\u200d👧",
        "🇬🇧",
        "👍🏽",
        "❤\ufe0f",
        "कि",
        "\033[2J",
        "\r\n",
        "\u200b",
        "\xc2\x9b",
        TEXT_NUL,
    };
    while (count--)
        buf_put(out, pieces[drawing_random(COUNT(pieces))]);
}
