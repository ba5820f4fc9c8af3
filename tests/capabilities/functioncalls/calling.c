#include "tests/capabilities/functioncalls/calling.h"

#include "tests/support/quotes.h"

struct program *import_tool(struct sandbox *box, const char *lines)
{
    AUTO_BUF struct buf yaml = {0};
    buf_format(&yaml, "type: functioncall\nname: t\n%s\n", lines);
    const char *origin = mock_origin(box->mock);
    for (const char *at; (at = strstr(yaml.data, "ORIGIN"));)
        buf_splice(&yaml, (size_t)(at - yaml.data), strlen("ORIGIN"), origin, strlen(origin));
    return program_wait(
        program_start(box, yaml.data, box->levi, WORDS("import", "--trust", "--replace", "-")));
}

const char *arguments_of(struct sandbox *box, const char *json)
{
    AUTO_FREE char *text = quotes_doubled(json);
    return sandbox_format(box, "%s", text);
}

void check_member(struct program *call, const char *key, const char *json)
{
    AUTO_JSON cJSON *result = json_parse(program_expect_end(call, 0, ""), NULL);
    (expect_json)(json_get(result, key), arguments_of(call->box, json));
}

void mock_redirect(struct mock *mock, const char *path, int status, const char *location)
{
    AUTO_FREE char *header = xformat("Location: %s\r\n", location);
    mock_route(mock, path, (struct mock_reply){status, header, "Moved."});
}
