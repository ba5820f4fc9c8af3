/* The same call, sent in by every entrance, gets the same refusal. */
#include "tests/panels/talk.h"
#include "tests/support/guest.h"

#define SAID_NO "Not done: the operator said no. Ask what they want instead."

static const struct attempt {
    const char *tool, *arguments, *refusal;
    bool by_policy; /* which binds agents, and not the operator */
    bool holds;     /* so that where there is someone to ask, they say no */
} attempts[] = {
    {"time_now", "{}",
     "Not done: the policy of persona \"p\" does not allow time.now; do without it, or ask the "
     "operator",
     .by_policy = true},
    {"inert", "{}",
     "Not done: inert was imported, and is inert until the operator runs: levi approve "
     "functioncall inert"},
    {"time_wait", "{\"seconds\":\"soon\"}",
     "Not done: fix the arguments and call time.wait again: seconds: must be a number"},
    {"time_wait", "[1]", "Not done: fix the arguments and call time.wait again: must be a mapping"},
    {"careful", "{\"seconds\":0}",
     "Not done: to call time.wait needs the operator's yes, and there is nobody to ask; pass --yes",
     .holds = true},
    {"solemn", "{\"seconds\":0}", "Not done: time.wait is grave and needs an authenticator"},
};

struct scene {
    struct sandbox *box;
    struct hud *hud;
    const struct entrance *entrance;
    const struct attempt *attempt;
};

struct entrance {
    const char *name;
    const char *(*send)(const struct scene *scene);
    const char *words;
    enum era era;
    bool as_operator, asks;
};

static void say_no_if_asked(const struct scene *scene)
{
    if (!scene->attempt->holds || !scene->entrance->asks)
        return;
    expect_text(scene->hud, "Interlock");
    press(scene->hud, "ctrl+g");
    expect_question(scene->hud);
    press(scene->hud, "n");
    expect_no_text(scene->hud, "Interlock");
}

static const char *by_a_model(const struct scene *scene)
{
    struct sandbox *box = scene->box;
    mock_call(box->mock, scene->attempt->tool, scene->attempt->arguments);
    int last = mock_say(box->mock, "Never mind.");
    if (scene->entrance->asks)
        submit(scene->hud, "Go");
    else
        levi(box, "ask", "-p", "p", "Go");
    say_no_if_asked(scene);
    const char *result = tool_result(box, last);
    expect_idle(box);
    return result;
}

/* The screen wraps the answer, so this reads the record of it. */
static const char *by_a_slash(const struct scene *scene)
{
    struct sandbox *box = scene->box;
    const char *next = sandbox_query(box, "SELECT count(*) + 1 FROM runs");
    submit(scene->hud,
           sandbox_format(box, "/%s %s", scene->attempt->tool, scene->attempt->arguments));
    say_no_if_asked(scene);
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended", next);
    press(scene->hud, "ctrl+c"); /* a malformed command comes back to be mended */
    return sandbox_query(box, "SELECT data ->> 'answer' FROM events ORDER BY id DESC LIMIT 1");
}

static const char *by_levi_call(const struct scene *scene)
{
    const struct attempt *attempt = scene->attempt;
    struct program *call = sandbox_shell(
        scene->box, sandbox_format(scene->box, "levi call %s %s '%s'", scene->entrance->words,
                                   attempt->tool, attempt->arguments));
    expect_failure(call, 1, "Not done");
    return sandbox_format(scene->box, "%.*s", (int)strlen(call->err) - 1, call->err);
}

static const char *by_mcp(const struct scene *scene)
{
    AUTO_GUEST struct guest *guest =
        guest_join(scene->box, scene->entrance->era, scene->entrance->words);
    int id = guest_send_call(guest, scene->attempt->tool, scene->attempt->arguments);
    say_no_if_asked(scene);
    return sandbox_format(scene->box, "%s", guest_answer(guest, id));
}

static const struct entrance entrances[] = {
    {"a model in levi ask", by_a_model},
    {"a model in the composer", by_a_model, .asks = true},
    {"a slash command", by_a_slash, .as_operator = true, .asks = true},
    {"levi call", by_levi_call, "", .as_operator = true},
    {"levi call --as", by_levi_call, "--as p"},
    {"levi mcp, legacy", by_mcp, "--persona p", LEGACY},
    {"levi mcp, modern", by_mcp, "--persona p", MODERN},
    {"levi mcp --live, legacy", by_mcp, "--live --persona p", LEGACY, .asks = true},
    {"levi mcp --live, modern", by_mcp, "--live --persona p", MODERN, .asks = true},
};

Test(entrances, a_denied_a_malformed_and_a_held_call_are_refused_alike)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "{type: functioncall, name: careful, consequence: consequential,"
                     " executor: {kind: adapter, ref: time.wait}}\n---\n"
                     "{type: functioncall, name: solemn, consequence: grave,"
                     " executor: {kind: adapter, ref: time.wait}}\n---\n"
                     "{type: persona, name: p, toolbanks: [clock],"
                     " functioncalls: [careful, solemn, inert],"
                     " capabilities: {mode: deny, tools: [time.now]}}");
    expect_ok(levi_piped(box,
                         "{type: functioncall, name: inert,"
                         " executor: {kind: adapter, ref: time.wait, config: {seconds: 0}}}",
                         "import", "-"));
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--persona", "p");
    expect_sockets(box, 1);

    for (const struct attempt *attempt = attempts; attempt < attempts + COUNT(attempts);
         attempt++) {
        const char *first = NULL;
        for (const struct entrance *way = entrances; way < entrances + COUNT(entrances); way++) {
            if (attempt->by_policy && way->as_operator)
                continue;
            const char *refusal = way->send(&(struct scene){box, hud, way, attempt});
            first = first ? first : refusal;
            cr_assert_str_eq(refusal, attempt->holds && way->asks ? SAID_NO : first,
                             "by %s: %s\nbut by %s: %s", entrances->name, first, way->name,
                             refusal);
        }
        expect_contains(first, attempt->refusal);
    }
    expect_rows(box, "SELECT count(*) FROM events WHERE kind = 'result' AND NOT data ->> 'refused'",
                "0");
}
