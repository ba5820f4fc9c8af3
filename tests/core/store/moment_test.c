#include "tests/support/sandbox.h"

Test(moment, a_day_that_no_month_has_is_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(levi(box, "call", "recall", "{\"since\":\"2027-02-31\"}"), 1, "must be a time");
    levi_ok(box, "call", "recall", "{\"since\":\"2028-02-29T09:30Z\"}");
}
