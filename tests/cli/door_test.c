#include "tests/support/served.h"

Test(door, a_key_opens_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_status(served_get(served, "/nowhere"), 401);
    served_app(served, "shop", "db:maps");
    expect_status(served_get(served, "/nowhere"), 404);
}
