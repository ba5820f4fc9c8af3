/* The description of `levi serve`, read by a real validator. */
#include "tests/support/sandbox.h"

Test(openapi, the_description_is_valid)
{
    cr_assert(getenv("INTEROP_SERVERS"), "run this with make interop");
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "levi.json", levi_ok(box, "help", "openapi"));
    sandbox_set(box, "SERVERS", getenv("INTEROP_SERVERS"));
    expect_same(
        expect_ok(sandbox_shell(box, "\"$SERVERS/openapi/bin/openapi-spec-validator\" levi.json")),
        "levi.json: OK\n");
}
