#include "tests/support/sandbox.h"

Test(discard, drops_only_that_draft)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *edit = "{\"field\": \"prompt\", \"value\": \"Drafted.\"}";
    levi_ok(box, "call", "--persona", "critic", "set_persona_field", edit);
    levi_ok(box, "call", "--persona", "tutor", "set_persona_field", edit);
    levi_ok(box, "discard", "persona", "critic");
    expect_same(levi_ok(box, "diff", "persona", "critic"), "");
    expect_contains(levi_ok(box, "diff", "persona", "tutor"), "Drafted.");
}
