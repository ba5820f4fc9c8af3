#include "tests/capabilities/memory/remember.h"

#include <liboath/oath.h>
#include <time.h>

struct sandbox *remember_open(void)
{
#define TOOLS "functioncalls: [acquire, recall, purge-memory, seal-record, erase-record]"
    struct sandbox *box = sandbox_open();
    desk_import(box, "{type: persona, name: ada, prompt: Answer in haiku., " TOOLS "}\n---\n"
                     "{type: persona, name: bob, prompt: Answer in prose., " TOOLS "}");
    return box;
}

const char *remember_arguments(struct sandbox *box, const char *key, const char *text)
{
    AUTO_JSON cJSON *arguments = json_object();
    json_set_text(arguments, "key", key);
    json_set_text(arguments, "text", text);
    AUTO_FREE char *printed = json_print(arguments);
    return sandbox_format(box, "%s", printed);
}

const char *remember_recalled(struct sandbox *box, const char *arguments, const char *field)
{
    AUTO_JSON cJSON *result = json_parse(expect_ok(as_ada(box, "recall", arguments)), NULL);
    AUTO_BUF struct buf fields = {0};
    JSON_EACH (record, json_get(result, "records")) {
        AUTO_FREE char *printed = json_print(json_get(record, field));
        buf_join(&fields, ",", json_text_or(record, field, printed));
    }
    return sandbox_format(box, "%s", buf_text(&fields));
}

bool remember_has_trace(struct sandbox *box, const char *bytes)
{
    sandbox_write(box, "wanted", bytes);
    int status = sandbox_shell(box, "LC_ALL=C grep -rqiaF -D skip -f wanted $LEVI_HOME")->status;
    cr_assert(status <= 1);
    return !status;
}

void remember_expect_sound(struct sandbox *box)
{
    expect_same(sandbox_query(box, "PRAGMA integrity_check"), "ok");
    expect_same(sandbox_query(box, "SELECT v FROM (SELECT body v FROM messages UNION ALL"
                                   " SELECT data FROM events UNION ALL SELECT data FROM blobs"
                                   " UNION ALL SELECT shown FROM holds UNION ALL"
                                   " SELECT data FROM journal UNION ALL"
                                   " SELECT json_extract(value, '$.text')"
                                   " FROM messages, json_each(body, '$.parts')"
                                   " WHERE json_extract(value, '$.kind') = 'call')"
                                   " WHERE NOT json_valid(v)"),
                "");
}

const char *remember_shown_secret(struct sandbox *box, struct hud *tty)
{
    expect_text(tty, "now shows:");
    AUTO_BUF struct buf secret = {0};
    for (const char *at = strchr(strstr(hud_screen(tty), "key:"), '\n') + 1; *at != '\n'; at++)
        if (*at != ' ')
            buf_char(&secret, *at);
    cr_assert_eq(secret.length, 32);
    return sandbox_format(box, "%s", secret.data);
}

const char *remember_code(struct sandbox *box, const char *secret, int steps)
{
    AUTO_FREE char *key = NULL;
    size_t length = 0;
    char code[7];
    cr_assert_eq(oath_base32_decode(secret, strlen(secret), &key, &length), OATH_OK);
    cr_assert_eq(oath_totp_generate(key, length, time(NULL) + 30L * steps, 30, 0, 6, code),
                 OATH_OK);
    return sandbox_format(box, "%s", code);
}

const char *remember_enrol(struct sandbox *box)
{
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "enrol");
    const char *secret = remember_shown_secret(box, tty);
    submit(tty, remember_code(box, secret, 0));
    expect_exit(tty, 0);
    return secret;
}
