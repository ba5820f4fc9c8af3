/* The operator's authenticator (TOTP), which every grave call needs. */
#pragma once

#include "core/base/error.h"

/* Fails, saying how to enrol, while there is none. */
bool authenticator_enrolled(struct error *err);
/* Uses the code up. A wrong one counts against the limit on guesses. */
bool authenticator_accepts(const char *code, struct error *err);
