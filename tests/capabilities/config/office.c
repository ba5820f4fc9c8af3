#include "tests/capabilities/config/office.h"

struct sandbox *office_open(void)
{
    struct sandbox *box = sandbox_open();
    desk_import(box, "{type: persona, name: boss, toolbanks: [config]}");
    return box;
}

static char *requoted(const char *text, bool spaces)
{
    struct buf out = {0};
    for (; *text; text++)
        if (spaces || !strchr(" \t\n", *text))
            buf_char(&out, (char)(*text == '\'' ? '"' : *text));
    return buf_take(&out);
}

const char *office_json(struct sandbox *box, const char *text)
{
    AUTO_FREE char *json = requoted(text, true);
    return sandbox_format(box, "%s", json);
}

const char *office_yaml(struct sandbox *box, const char *yaml)
{
    AUTO_JSON cJSON *arguments = json_object();
    json_set_text(arguments, "yaml", yaml);
    AUTO_FREE char *json = json_print(arguments);
    return sandbox_format(box, "%s", json);
}

void office_expect(const char *answer, const char *part)
{
    AUTO_FREE char *whole = requoted(answer, false);
    AUTO_FREE char *wanted = requoted(part, false);
    if (!strstr(whole, wanted))
        check_fail("no %s in %s", wanted, answer);
}

void office_agree(struct hud *tty)
{
    expect_text(tty, "Allow it?");
    submit(tty, "y");
    expect_exit(tty, 0);
}
