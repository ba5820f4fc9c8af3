#include "capabilities/authenticator/authenticator.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "capabilities/authenticator/totp.h"
#include "core/base/file.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/store/home.h"

enum {
    FREE_MISSES = 5,
    FIRST_WAIT_S = 30,
    LONGEST_WAIT_S = 3600,
    /* Always this long, and within a sector, so that one write replaces all of it or none. */
    FILE_BYTES = 256,
};

/* The file, locked against other processes until it is closed. */
struct ledger {
    int fd;
    char *path;
    char secret[AUTHENTICATOR_SECRET_SIZE]; /* empty while none is enrolled */
    int64_t used;                           /* the time step of the last code accepted */
    int64_t misses, missed_at;              /* in a row; the last, in seconds since 1970 */
};

static void ledger_close(struct ledger *ledger)
{
    if (ledger->path && ledger->fd >= 0)
        close(ledger->fd);
    free(ledger->path);
}
#define AUTO_LEDGER __attribute__((cleanup(ledger_close)))

static bool ledger_open(struct ledger *ledger, bool create, struct error *err)
{
    ledger->path = home_path(HOME_AUTHENTICATOR);
    ledger->fd = open(ledger->path, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0600);
    if (ledger->fd < 0 && errno == ENOENT && !create)
        return true;
    if (ledger->fd < 0 || fcntl(ledger->fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) != 0)
        return fail(err, "cannot use %s: %s", ledger->path, strerror(errno));
    AUTO_BUF struct buf text = {0};
    if (file_read_fd(ledger->fd, FILE_BYTES, &text, NULL) && !text.length)
        return true;
    AUTO_JSON cJSON *json = json_parse(buf_text(&text), NULL);
    const char *secret = json_text_or(json, "secret", "");
    if (strlen(secret) + 1 != sizeof ledger->secret)
        return fail(err, "%s is damaged; delete it, then run `levi enrol`", ledger->path);
    memcpy(ledger->secret, secret, sizeof ledger->secret);
    ledger->used = json_long(json, "used", 0);
    ledger->misses = json_long(json, "misses", 0);
    ledger->missed_at = json_long(json, "missed_at", 0);
    return true;
}

static bool ledger_write(const struct ledger *ledger, struct error *err)
{
    AUTO_JSON cJSON *json = json_object();
    json_set_text(json, "secret", ledger->secret);
    json_set_number(json, "used", (double)ledger->used);
    json_set_number(json, "misses", (double)ledger->misses);
    json_set_number(json, "missed_at", (double)ledger->missed_at);
    AUTO_FREE char *text = json_print(json);
    AUTO_FREE char *padded = xformat("%-*s\n", FILE_BYTES - 1, text);
    return (pwrite(ledger->fd, padded, FILE_BYTES, 0) == FILE_BYTES && fsync(ledger->fd) == 0) ||
           fail(err, "cannot write %s: %s", ledger->path, strerror(errno));
}

static bool has_secret(const struct ledger *ledger, struct error *err)
{
    return *ledger->secret ||
           fail(err, "none is enrolled; the operator enrols one by running `levi enrol`");
}

static long wait_after(int64_t misses)
{
    int64_t doublings = MIN(misses - FREE_MISSES, 16);
    return doublings < 0 ? 0 : MIN((long)FIRST_WAIT_S << doublings, LONGEST_WAIT_S);
}

static bool spend_code(struct ledger *ledger, const char *code, struct error *err)
{
    int64_t now = loop_wall() / 1000, step = 0;
    if (!has_secret(ledger, err))
        return false;
    /* A clock that was put back must not lengthen the wait. */
    if (ledger->missed_at > now) {
        ledger->missed_at = now;
        ledger_write(ledger, NULL);
    }
    long left = (long)(ledger->missed_at - now) + wait_after(ledger->misses);
    if (left > 0)
        return fail(err, "too many wrong codes; try again in %ld s", left);
    if (!totp_find(ledger->secret, code, &step, err))
        return false;
    bool fresh = step > ledger->used;
    if (fresh) {
        ledger->used = step;
        ledger->misses = 0;
    } else if (!step) {
        ledger->misses++;
        ledger->missed_at = now;
    }
    /* Before the verdict, so that a guess that cannot be counted learns nothing. */
    if (!ledger_write(ledger, err))
        return false;
    if (step)
        return fresh || fail(err, "that code was already used; wait for the next one");
    if (wait_after(ledger->misses))
        return fail(err, "that code is wrong; try again in %ld s", wait_after(ledger->misses));
    return fail(err, "that code is wrong");
}

bool authenticator_enrolled(struct error *err)
{
    AUTO_LEDGER struct ledger ledger = {0};
    return ledger_open(&ledger, false, err) && has_secret(&ledger, err);
}

bool authenticator_accepts(const char *code, struct error *err)
{
    AUTO_LEDGER struct ledger ledger = {0};
    return ledger_open(&ledger, false, err) && spend_code(&ledger, code, err);
}

bool authenticator_propose(struct enrolment *enrolment, const char *old_code, struct error *err)
{
    AUTO_LEDGER struct ledger ledger = {0};
    if (!ledger_open(&ledger, false, err) ||
        (*ledger.secret && !spend_code(&ledger, old_code, err)))
        return false;
    memcpy(enrolment->replaces, ledger.secret, sizeof ledger.secret);
    return totp_new_secret(enrolment->secret, err);
}

bool authenticator_enrol(const struct enrolment *enrolment, const char *code, struct error *err)
{
    int64_t step = 0;
    if (!totp_find(enrolment->secret, code, &step, err))
        return false;
    if (!step)
        return fail(err, "that code is wrong; check that the phone's clock agrees with this one");
    AUTO_LEDGER struct ledger ledger = {0};
    if (!ledger_open(&ledger, true, err))
        return false;
    if (!text_same(ledger.secret, enrolment->replaces))
        return fail(err, "the enrolled authenticator changed meanwhile");
    memcpy(ledger.secret, enrolment->secret, sizeof ledger.secret);
    ledger.used = step;
    ledger.misses = 0;
    return ledger_write(&ledger, err) &&
           (file_sync_name(ledger.path) ||
            fail(err, "cannot write %s: %s", ledger.path, strerror(errno)));
}
