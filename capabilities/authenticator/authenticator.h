/*
 * The operator's authenticator (TOTP), which every grave call needs. Its secret, the last code
 * used and the count of wrong ones are in a file beside the store: no query or backup holds the
 * secret, and no restore revives a code.
 */
#pragma once

#include "core/base/error.h"

/* 160 bits in base32, and a NUL. */
enum { AUTHENTICATOR_SECRET_SIZE = 33 };

/* Fails, saying how to enrol, while there is none. */
bool authenticator_enrolled(struct error *err);
/* Uses the code up. A wrong one counts against the limit on guesses. */
bool authenticator_accepts(const char *code, struct error *err);

/* One that is not enrolled yet. */
struct enrolment {
    char secret[AUTHENTICATOR_SECRET_SIZE];
    char replaces[AUTHENTICATOR_SECRET_SIZE]; /* private */
};

/* Makes a secret. If one is enrolled, `old_code` must be from it, and is used up. */
bool authenticator_propose(struct enrolment *enrolment, const char *old_code, struct error *err);
/* Enrols it, if the code is from it. That code is then used up. */
bool authenticator_enrol(const struct enrolment *enrolment, const char *code, struct error *err);
