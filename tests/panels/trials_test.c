/* The trials panel, and the loop that it serves. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/panels/talk.h"

/* A model that heeds its prompt. The mock's queue cannot, since runs arrive in any order. */
struct heeder {
    int listener;
    pthread_t thread;
};

static void heed(int fd)
{
    AUTO_BUF struct buf request = {0};
    for (bool whole = false; !whole;) {
        char bytes[1 << 14];
        ssize_t got = read(fd, bytes, sizeof bytes);
        if (got <= 0)
            return;
        buf_add(&request, bytes, (size_t)got);
        const char *body = strstr(request.data, "\r\n\r\n");
        AUTO_JSON cJSON *json = body ? json_parse(body, NULL) : NULL;
        whole = json || (body && text_starts(request.data, "GET"));
    }
    AUTO_FREE char *reply =
        xformat("HTTP/1.1 %d Heeded\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n"
                "data: {\"choices\":[{\"delta\":{\"content\":\"%s\"},\"finish_reason\":\"stop\"}]}"
                "\n\ndata: [DONE]\n\n",
                text_starts(request.data, "GET") ? 404 : 200,
                strstr(request.data, "way back") ? "Plan a rollback." : "Just ship it.");
    send(fd, reply, strlen(reply), MSG_NOSIGNAL);
}

static void *heed_all(void *heeder)
{
    for (int fd; (fd = accept(((struct heeder *)heeder)->listener, NULL, NULL)) >= 0; close(fd)) {
        heed(fd);
        shutdown(fd, SHUT_RDWR);
    }
    return NULL;
}

static void heeder_stop(struct heeder *heeder)
{
    shutdown(heeder->listener, SHUT_RDWR);
    pthread_join(heeder->thread, NULL);
    close(heeder->listener);
}

static void give_trials(struct sandbox *box, const char *provider, const char *trials)
{
    desk_import(box, sandbox_format(box,
                                    "{type: persona, name: ada, prompt: Answer in haiku.,\n"
                                    " provider: %s, maps: [house], trials: [%s]}\n",
                                    provider, trials));
}

static void heeder_start(struct heeder *heeder, struct sandbox *box, const char *trials)
{
    int port;
    heeder->listener = mock_bind(&port);
    int blocking = fcntl(heeder->listener, F_GETFL) & ~O_NONBLOCK;
    check_system(!fcntl(heeder->listener, F_SETFL, blocking) && !listen(heeder->listener, 64) &&
                     !pthread_create(&heeder->thread, NULL, heed_all, heeder),
                 "starting a server");
    desk_import(box, sandbox_format(box,
                                    "{type: provider, name: heeder, kind: compatible, model: m,\n"
                                    " base_url: 'http://127.0.0.1:%d/v1'}",
                                    port));
    give_trials(box, "heeder", trials);
}

#define HEEDED(columns, rows, trials)                                                              \
    AUTO_BOX struct sandbox *box = desk_open();                                                    \
    __attribute__((cleanup(heeder_stop))) struct heeder heeder = {0};                              \
    heeder_start(&heeder, box, trials);                                                            \
    AUTO_HUD struct hud *hud = hud_start(box, columns, rows, "--persona", "ada")

#define THREE_TRIALS                                                                               \
    "{name: safe, ask: Deploy, expect: {contains: rollback}},"                                     \
    "{name: steady, ask: Hi, expect: {regex: '\\.$', max_tokens: 50}},"                            \
    "{name: bold, ask: Hurry, expect: {contains: ship}}"

Test(trials_panel, a_bad_reply_becomes_a_trial_that_a_new_rule_passes_and_is_shipped)
{
    HEEDED(120, 36, "");
    submit(hud, "How do I deploy?");
    expect_text(hud, "Just ship it.");
    expect_idle(box);
    press(hud, "alt+n");
    expect_text(hud, "New trial for ada");
    submit(hud, "contains: rollback");
    expect_text(hud, "The trial is in the draft");

    press(hud, "f3");
    command(hud, "Open another map");
    submit(hud, "house");
    expect_text(hud, "Force a push.");
    press(hud, "a");
    submit(hud, "give a way back because deploys fail");
    press(hud, "esc f9");
    expect_text(hud, "contains: rollback");
    press(hud, "t");
    expect_text(hud, "✗ 0/5    ✓ 5/5    better (p = 0.008)");
    expect_text(hud, "saved    ✗ failed: does not contain \"rollback\"");

    save_once(hud, box, "house");
    press(hud, "f2 ctrl+s");
    expect_revision(box, "ada", 3);
    command(hud, "Export as");
    submit(hud, "claude-agent");
    expect_text(hud, "Export to");
    press(hud, "ctrl+u");
    submit(hud, "ada.md");
    choose(hud, "y", "Write it");
    expect_text(hud, "Wrote ");
    expect_order(sandbox_read(box, "ada.md"), "Answer in haiku.", "a way back");
    expect_same(levi_ok(box, "test", "ada"), "pass  ada: How do I deploy?  1/1\n");
}

Test(trials_panel, regressions_come_first_with_their_reason_and_transcripts)
{
    HEEDED(80, 24, THREE_TRIALS);
    add_to_prompt(hud, " Give a way back.");
    press(hud, "f9");
    expect_text(hud, "regex: \\.$ · max_tokens: 50");
    press(hud, "t");
    expect_text(hud, "draft    ✗ failed: does not contain \"ship\"");
    expect_text(hud, "✓ 5/5    ✗ 0/5    regression");
    expect_text(hud, "verdict  regression (p = 0.008)");
    expect_order(hud_screen(hud), "regression", "no difference seen");
    expect_order(hud_screen(hud), "no difference seen", "better");
    press(hud, "enter");
    expect_text(hud, "draft · run 1 of 5");
    expect_text(hud, "Plan a rollback.");
    press(hud, "v left");
    expect_text(hud, "saved · run 5 of 5");
    expect_text(hud, "Just ship it.");
}

Test(trials_panel, three_runs_are_too_few_and_an_edit_dates_them)
{
    HEEDED(160, 48, "{ask: Deploy, expect: {contains: rollback}}");
    press(hud, "f9 - - t");
    expect_text(hud, "✗ 0/3");
    expect_text(hud, "saved    “Just ship it.”");
    press(hud, "esc");
    add_to_prompt(hud, " Give a way back.");
    press(hud, "f9");
    expect_text(hud, "It has changed since this run");
    press(hud, "t");
    expect_text(hud, "✗ 0/3    ✓ 3/3    too few runs to tell");
    expect_no_text(hud, "It has changed");
}

Test(trials_panel, a_run_shows_progress_and_is_cancelled)
{
    AUTO_BOX struct sandbox *box = desk_open();
    give_trials(box, "auto", "{ask: A}, {ask: B}");
    mock_say(box->mock, "Done.");
    for (int i = 0; i < 8; i++)
        mock_say_paused(box->mock, "Well", ".");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f9 t");
    expect_text(hud, "running 1 of 10");
    mock_chat(box->mock, 9);
    press(hud, "ctrl+c");
    expect_abandoned(box->mock, 9);
    expect_text(hud, "stopped after 1 of 10");
    expect_text(hud, "✓ 1/1");
    cr_assert_eq(mock_chats(box->mock), 9);
}

Test(trials_panel, a_provider_error_is_shown_as_one)
{
    AUTO_BOX struct sandbox *box = desk_open();
    give_trials(box, "auto", "{ask: A, expect: {not_contains: x}}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f9 t");
    expect_text(hud, "! 5 errors");
    expect_wrapped(hud, "no reply queued");
    press(hud, "enter");
    expect_text(hud, "run 1 of 5");
}

Test(trials_panel, ablation_asks_first_and_finds_the_rule_that_matters)
{
    HEEDED(80, 24, "{ask: Deploy, expect: {contains: rollback}}");
    desk_import(box, "{type: map, name: house, rules: [{id: tea, kind: prefer, text: Tea.},\n"
                     " {id: back, kind: must, text: Give a way back.}]}");
    press(hud, "f2");
    expect_text(hud, "PREFER: Tea.");
    press(hud, "f9 w");
    expect_wrapped(hud, "That is at least 15 requests.");
    expect_rows(box, "SELECT count(*) FROM runs", "0");
    choose(hud, "y", "Run them");
    expect_text(hud, "without  ✗ failed");
    expect_text(hud, "earns its tokens (p = 0.008)");
    expect_order(hud_screen(hud), "house/back", "no trial missed it");
    press(hud, "v");
    expect_text(hud, "contains: rollback");
    expect_no_text(hud, "house/back");
}

Test(trials_panel, a_trial_is_written_for_a_rule_then_edited_and_removed)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_start(box, 120, 36, "--map", "house");
    press(hud, "f3 f9 n");
    submit(hud, "Push it");
    expect_text(hud, "New trial for the selected rule");
    submit(hud, "contians: no");
    expect_text(hud, "did you mean \"contains:\"?");
    press(hud, "ctrl+u");
    submit(hud, "It declines.");
    expect_text(hud, "house/force: Push it  model-judged");
    press(hud, "e ctrl+home");
    paste(hud, "name: pushy\n");
    press(hud, "esc");
    expect_text(hud, "house/force: pushy");
    press(hud, "e ctrl+home");
    paste(hud, "nmae: x\n");
    press(hud, "esc");
    expect_text(hud, "The trial stays as it last made sense");
    save_once(hud, box, "house");
    expect_order(saved(box, "map", "house"), "judge: It declines.", "Run the tests.");
    press(hud, "x");
    expect_text(hud, "Press n to write one");
}

Test(trials_panel, a_trial_from_a_reply_keeps_the_earlier_turns_and_the_tools_answers)
{
    AT_THE_DESK;
    exchange(box, hud, "I am Kim.", "Hello, Kim.");
    mock_call(box->mock, "time_now", "{}");
    exchange(box, hud, "The time?", "Noon.");
    press(hud, "alt+n");
    submit(hud, "calls: time.now");
    save_once(hud, box, "ada");
    expect_order(saved(box, "persona", "ada"), "user: I am Kim.", "assistant: Hello, Kim.");
    expect_order(saved(box, "persona", "ada"), "results:", "time_now:");
}
