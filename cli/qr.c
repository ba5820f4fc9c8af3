#include "cli/qr.h"

#include <qrencode.h>

#include "core/base/library.h"

/* The standard asks for four. With three, 33 modules fit in 80 columns of ASCII. */
enum { MARGIN = 3 };

/* Themes redefine the first 16 colours, so those are only for terminals that have no more. */
#define BLACK_ON_WHITE "\033[30;47m\033[38;5;16;48;5;231m"

static bool is_dark(const QRcode *code, int x, int y)
{
    return x >= 0 && y >= 0 && x < code->width && y < code->width &&
           code->data[y * code->width + x] & 1;
}

/*
 * A font's blocks may stop short of the cell's top, and such seams defeat a scanner. So the upper
 * module is the cell's background, and only a lower one that differs is a glyph.
 */
static void draw_row(struct buf *out, const QRcode *code, int y, bool blocks)
{
    buf_put(out, BLACK_ON_WHITE);
    for (int x = -MARGIN; x < code->width + MARGIN; x++) {
        bool dark = is_dark(code, x, y);
        if (dark != is_dark(code, x - 1, y))
            buf_put(out, dark ? "\033[7m" : "\033[27m");
        buf_put(out, !blocks ? "  " : dark == is_dark(code, x, y + 1) ? " " : "▄");
    }
    buf_put(out, "\033[0m\n");
}

bool qr_draw(const char *text, bool blocks, struct qr *qr, struct error *err)
{
    __typeof__(QRcode_encodeString) *encode = NULL;
    __typeof__(QRcode_free) *release = NULL;
    const char *file = LIBRARY_FILE("qrencode", 4);
    if (!library_bind(file, "QRcode_encodeString", &encode, err) ||
        !library_bind(file, "QRcode_free", &release, err))
        return false;
    QRcode *code = encode(text, 0, QR_ECLEVEL_L, QR_MODE_8, true);
    if (!code)
        return fail(err, "it does not fit in a QR code");
    *qr = (struct qr){.columns = (code->width + 2 * MARGIN) * (blocks ? 1 : 2)};
    for (int y = -MARGIN; y < code->width + MARGIN; y += blocks ? 2 : 1, qr->rows++)
        draw_row(&qr->drawing, code, y, blocks);
    release(code);
    return true;
}
