/* Local chats shows what the real Codex wrote while it talked to our mock. */
#include "tests/interop/scenarios.h"

static void respond(struct sandbox *box, const char *item)
{
    const char *body =
        sandbox_format(box,
                       "data: {\"type\":\"response.output_item.done\",\"item\":%s}\n\n"
                       "data: {\"type\":\"response.completed\",\"response\":{\"id\":\"r\"}}\n\n",
                       item);
    mock_queue(box->mock,
               (struct mock_reply){.headers = "Content-Type: text/event-stream\r\n", .body = body});
}

static void run_codex(struct sandbox *box)
{
    sandbox_write(box, "AGENTS.md", "Mind the gap.\n");
    sandbox_write(box, ".codex/config.toml",
                  sandbox_format(box,
                                 "model = 'mock'\nmodel_provider = 'mock'\n"
                                 "check_for_update_on_startup = false\n"
                                 "[analytics]\nenabled = false\n[model_providers.mock]\n"
                                 "name = 'mock'\nbase_url = '%s'\nwire_api = 'responses'\n",
                                 mock_url(box->mock)));
    /* Whatever else it may want to fetch is refused on loopback. */
    sandbox_set(box, "HTTPS_PROXY", mock_dead_url(box->mock));
    respond(box, "{\"type\":\"function_call\",\"name\":\"exec_command\",\"call_id\":\"c\","
                 "\"arguments\":\"{\\\"cmd\\\":\\\"echo hello\\\"}\"}");
    respond(box, "{\"type\":\"message\",\"role\":\"assistant\",\"content\":"
                 "[{\"type\":\"output_text\",\"text\":\"The **café** test passes.\"}]}");
    const char *codex =
        sandbox_format(box, "%s/codex/bin/codex", interop_setting("INTEROP_SERVERS"));
    expect_ok(program_start(box, NULL, codex,
                            WORDS("exec", "--skip-git-repo-check", "Does the \"parser\" work?")));
    expect_contains(mock_chat(box->mock, 1)->body.data, "Mind the gap.");
}

Test(codex, local_chats_shows_its_transcript_and_leaves_it_untouched)
{
    static const char facts[] =
        "find .codex -printf '%p %i %m %T@ %C@\\n' -type f -exec cksum {} +";
    AUTO_BOX struct sandbox *box = sandbox_open();
    run_codex(box);
    const char *before = expect_ok(sandbox_shell(box, facts));

    AUTO_JSON cJSON *hits = json_parse(levi_ok(box, "chats", "CAFÉ", "--json"), NULL);
    cr_assert_eq(json_count(hits), 1);
    expect_same(json_text(hits->child, "folder"), box->home);
    expect_contains(levi_ok(box, "chats", json_text(hits->child, "id"), "--json"), "\"skipped\":0");

    AUTO_HUD struct hud *hud = hud_start(box, 100, 30);
    press(hud, "alt+1 alt+pageup");
    expect_text(hud, "Does the \"parser\" work?");
    press(hud, "enter");
    expect_text(hud, "you     Does the \"parser\" work?");
    expect_text(hud, "▸ exec_command  cmd: echo hello");
    expect_text(hud, "codex   The café test passes.");
    expect_no_text(hud, "Mind the gap.");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    expect_same(expect_ok(sandbox_shell(box, facts)), before);
}
