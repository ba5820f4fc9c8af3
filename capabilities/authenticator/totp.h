/* RFC 6238 as every app has it: SHA-1, six digits and thirty seconds. liboath is loaded on use. */
#pragma once

#include <stdint.h>

#include "capabilities/authenticator/authenticator.h"

bool totp_new_secret(char secret[AUTHENTICATOR_SECRET_SIZE], struct error *err);
/*
 * Sets *step to the time step, at most one from now, that has this code; or to 0. Spaces in the
 * code do not count. Fails on what is not six digits.
 */
bool totp_find(const char *secret, const char *code, int64_t *step, struct error *err);
