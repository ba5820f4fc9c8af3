#include "capabilities/authenticator/totp.h"

#include <errno.h>
#include <liboath/oath.h>
#include <stdio.h>
#include <sys/random.h>

#include "core/base/buf.h"
#include "core/base/library.h"
#include "core/loop/loop.h"

enum { SECRET_BYTES = 20, DIGITS = 6, STEP_SECONDS = 30, DRIFT_STEPS = 1 };

static struct {
    __typeof__(oath_init) *init;
    __typeof__(oath_base32_encode) *base32_encode;
    __typeof__(oath_base32_decode) *base32_decode;
    __typeof__(oath_totp_validate3) *totp_validate3;
} oath;

static bool load(struct error *err)
{
#define BIND(name) library_bind(LIBRARY_FILE("oath", 0), "oath_" #name, &oath.name, err)
    static bool loaded;
    loaded = loaded ||
             (BIND(init) && BIND(base32_encode) && BIND(base32_decode) && BIND(totp_validate3) &&
              (oath.init() == OATH_OK || fail(err, "cannot start liboath")));
    return loaded;
}

bool totp_new_secret(char secret[AUTHENTICATOR_SECRET_SIZE], struct error *err)
{
    char bytes[SECRET_BYTES];
    AUTO_FREE char *text = NULL;
    if (!load(err))
        return false;
    if (getentropy(bytes, sizeof bytes) != 0 ||
        oath.base32_encode(bytes, sizeof bytes, &text, NULL) != OATH_OK)
        return fail(err, "cannot make a secret: %s", strerror(errno));
    snprintf(secret, AUTHENTICATOR_SECRET_SIZE, "%s", text);
    return true;
}

bool totp_find(const char *secret, const char *code, int64_t *step, struct error *err)
{
    AUTO_BUF struct buf digits = {0};
    for (; *code; code++)
        if (*code != ' ')
            buf_char(&digits, *code);
    if (digits.length != DIGITS || strspn(digits.data, "0123456789") != DIGITS)
        return fail(err, "a code is six digits");
    if (!load(err))
        return false;
    AUTO_FREE char *key = NULL;
    size_t length = 0;
    if (oath.base32_decode(secret, strlen(secret), &key, &length) != OATH_OK)
        return fail(err, "the authenticator's secret is damaged");
    uint64_t counter = 0;
    int found = oath.totp_validate3(key, length, (time_t)(loop_wall() / 1000), STEP_SECONDS, 0,
                                    DRIFT_STEPS, NULL, &counter, digits.data);
    *step = found < 0 ? 0 : (int64_t)counter;
    return true;
}
