#include "tests/core/docs/scratch.h"

Test(saving, a_functioncall_needs_the_service_that_it_stands_for)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    AUTO_JSON cJSON *body = scratch_json("{'executor':{'kind':'mcp-tool','ref':'files.read'}}");
    struct error err;
    cr_assert_not(save_check_references(functioncall_type, body, &err));
    expect_contains(err.text, "executor.ref: there is no service \"files\"");
    struct doc *service = scratch_draft(service_type, "files", "{'url':'http://127.0.0.1:1/mcp'}");
    cr_assert_not(save_check_references(functioncall_type, body, &err));
    expect_contains(err.text, "save the new service \"files\" first");
    scratch_save(service);
    cr_assert(save_check_references(functioncall_type, body, &err));
}
