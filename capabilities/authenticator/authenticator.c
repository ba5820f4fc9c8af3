#include "capabilities/authenticator/authenticator.h"

bool authenticator_enrolled(struct error *err)
{
    return fail(err, "none is enrolled");
}

bool authenticator_accepts(const char *code, struct error *err)
{
    return authenticator_enrolled(err);
}
