/* zbar reads the QR code as the terminal shows it, and oathtool makes the codes. */
#include "tests/support/hud.h"

enum { PIXELS = 4, PAD = 6 };

/* From the bytes written, so that both the glyphs and the colours count. */
static void rasterise(struct buf *modules, const char *at, size_t *width)
{
    AUTO_BUF struct buf upper = {0};
    AUTO_BUF struct buf lower = {0};
    bool black = false, blocks = strstr(at, "▄");
    for (size_t column = 0; !text_starts(at, "Add this"); at += text_decode(at, 4, &(int32_t){0})) {
        if (*at == '\033') {
            black = text_starts(at, "\033[7m");
            at = strchr(at, 'm');
        } else if (*at == '\n') {
            *width = MAX(*width, upper.length);
            buf_format(modules, "%s%s", upper.data, blocks ? lower.data : "");
            buf_cut(&upper, 0);
            buf_cut(&lower, 0);
        } else if (*at != '\r' && (blocks || column++ % 2)) {
            buf_char(&upper, (char)('0' + black));
            buf_char(&lower, (char)('0' + (black != (*at != ' '))));
        }
    }
}

/* On a dark terminal, whose background comes right up to the code's own margin. */
static const char *scan(struct sandbox *box, struct hud *tty)
{
    AUTO_BUF struct buf modules = {0};
    AUTO_BUF struct buf image = {0};
    size_t width = 1;
    rasterise(&modules, hud_bytes(tty)->data, &width);
    size_t height = modules.length / width;
    buf_format(&image, "P1 %zu %zu\n", (width + PAD + PAD) * PIXELS, (height + PAD + PAD) * PIXELS);
    for (size_t y = 0; y < (height + PAD + PAD) * PIXELS; y++) {
        for (size_t x = 0; x < (width + PAD + PAD) * PIXELS; x++) {
            size_t row = y / PIXELS - PAD, column = x / PIXELS - PAD;
            buf_format(&image, "%c\n",
                       row < height && column < width ? modules.data[row * width + column] : '1');
        }
    }
    sandbox_write(box, "code.pbm", image.data);
    return expect_ok(sandbox_shell(box, "zbarimg -q --raw --nodbus code.pbm"));
}

static void enter_code(struct sandbox *box, struct hud *tty, const char *secret, const char *when)
{
    const char *line = sandbox_format(box, "oathtool --totp -b -N '%s' %.32s", when, secret);
    type(tty, expect_ok(sandbox_shell(box, line)));
}

static void enrol_and_erase(const char *locale, int rows)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LC_ALL", locale);
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, rows, "enrol");
    expect_text(tty, "now shows:");
    const char *address = scan(box, tty);
    cr_assert(text_starts(address, "otpauth://totp/levi:"), "%s", address);
    const char *secret = strstr(address, "?secret=") + strlen("?secret=");
    enter_code(box, tty, secret, "now");
    expect_exit(tty, 0);

    levi_ok(box, "call", "acquire", "{\"key\": \"k\", \"text\": \"Sealed.\"}");
    levi_ok(box, "call", "--yes", "seal-record", "{\"key\": \"k\"}");
    AUTO_HUD struct hud *erasing =
        levi_on_tty(box, 80, 24, "call", "erase-record", "{\"key\": \"k\"}");
    expect_text(erasing, "code:");
    enter_code(box, erasing, secret, "30 seconds");
    expect_text(erasing, "Allow it?");
    type(erasing, "y\n");
    expect_exit(erasing, 0);
    expect_rows(box, "SELECT count(*) FROM memories", "0");
}

Test(authenticator, in_half_blocks)
{
    enrol_and_erase("C.UTF-8", 24);
}

Test(authenticator, in_ascii)
{
    enrol_and_erase("C", 44);
}
