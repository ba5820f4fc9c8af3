/* `levi enrol`: shows a new secret, and enrols it once a code proves that the app has it. */
#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "capabilities/authenticator/authenticator.h"
#include "cli/output.h"
#include "cli/qr.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/home.h"
#include "tui/terminal/charset.h"

enum {
    TRIES = 3,
    HOST_BYTES = 12, /* more would need a larger code, which 80x24 does not hold */
    ROWS_BELOW = 3,
};

/* The host tells one store's entry in the app from another's. */
static char *address_of(const char *secret)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    int length = 0;
    while (length < HOST_BYTES && (isalnum((unsigned char)host[length]) || host[length] == '-'))
        length++;
    return xformat("otpauth://totp/levi:%.*s?secret=%s&issuer=levi", length, host, secret);
}

/* Unlike the HUD, this takes an ASCII locale at its word: a garbled code is of no use. */
static bool has_blocks(void)
{
    return setlocale(LC_CTYPE, "") && text_same(nl_langinfo(CODESET), "UTF-8") && charset_choose();
}

static void show_code(const char *secret)
{
    AUTO_FREE char *address = address_of(secret);
    struct winsize size = {0};
    struct qr qr = {0};
    struct error err;
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    if (!qr_draw(address, has_blocks(), &qr, &err))
        output_note("There is no QR code: %s.", err.text);
    else if (text_same(getenv("TERM"), "dumb"))
        output_note("This terminal cannot show a QR code.");
    else if (size.ws_col && (size.ws_col < qr.columns || size.ws_row < qr.rows + ROWS_BELOW))
        output_note("The QR code needs a window of %dx%d. Enlarge this one, and start again.",
                    qr.columns, qr.rows + ROWS_BELOW);
    else
        file_write_fd(STDERR_FILENO, qr.drawing.data, qr.drawing.length);
    buf_free(&qr.drawing);
}

static void show(const char *secret)
{
    AUTO_BUF struct buf groups = {0};
    for (const char *at = secret; *at; at += 4)
        buf_format(&groups, " %.4s", at);
    show_code(secret);
    output_note("Add this to your authenticator app, by the QR code or as a time-based key:\n %s",
                groups.data);
}

static bool propose(struct enrolment *enrolment, bool replace, struct error *err)
{
    AUTO_BUF struct buf code = {0};
    if (authenticator_enrolled(NULL)) {
        AUTO_FREE char *path = home_path(HOME_AUTHENTICATOR);
        if (!replace)
            return fail(err,
                        "an authenticator is already enrolled; to change it, run `levi enrol "
                        "--replace`, or if it is lost, delete %s first",
                        path);
        output_ask("A code from the enrolled authenticator: ", &code);
    }
    return authenticator_propose(enrolment, buf_text(&code), err);
}

enum status command_enrol(const struct arguments *arguments)
{
    struct enrolment enrolment;
    struct error err;
    if (!output_can_ask())
        return output_error(STATUS_FAILED, "enrolling shows a secret and asks for a code, so it "
                                           "needs a terminal");
    if (!propose(&enrolment, arguments->replace, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    show(enrolment.secret);
    for (int i = 0; i < TRIES; i++) {
        AUTO_BUF struct buf code = {0};
        output_ask("The code that the app now shows: ", &code);
        if (!code.length)
            break;
        if (authenticator_enrol(&enrolment, code.data, &err)) {
            output_note("Enrolled. The secret is still on this screen, so clear it and its "
                        "scrollback.");
            return STATUS_OK;
        }
        output_error(STATUS_FAILED, "%s", err.text);
    }
    return output_error(STATUS_FAILED, "nothing was enrolled; remove the new entry from the app");
}
