#include <signal.h>
#include <time.h>

#include "tests/support/automations.h"

#define shell(box, line) expect_ok(sandbox_shell(box, line))
#define ON_FILE(props) "trigger: {type: file, props: {debounce: 0.05, " props "}}, "
#define TELL_CHANGE NOTIFY("{event.change} {event.path} ({event.count})")
#define expect_change(served, change, path, count)                                                 \
    expect_output((served)->program, sandbox_format((served)->box, change " %s/" path " (%d)",     \
                                                    (served)->box->home, count))

Test(triggers, two_servers_fire_each_tick_once_and_a_save_keeps_the_schedule)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    SERVE(box, one);
    SERVE(box, two);
#define TICK "trigger: {type: interval, props: {every: 100ms}}, "
    save_automation(box, "tick", TICK NOTIFY("a"));
    expect_rows(box, "SELECT count(*) > 3 FROM firings WHERE status = 'done'", "1");
    save_automation(box, "tick", TICK NOTIFY("changed"));
    expect_rows(box, "SELECT count(*) > 3 FROM events WHERE instr(data, 'changed')", "1");
    save_automation(box, "tick", "stopped: true, " TICK NOTIFY("a"));
    expect_rows(box, "SELECT count(*) FROM firings WHERE ended IS NULL", "0");
    expect_rows(box,
                "SELECT count(DISTINCT substr(key, 4) % 100), count(DISTINCT key) = count(*),"
                " count(run) = (SELECT count(*) FROM runs) FROM firings",
                "1|1|1");
}

/* Stopped, a process sees what it would after the machine had slept. */
Test(triggers, ticks_missed_in_sleep_fire_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "tick", TICK "actions: []");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_rows(box, "SELECT count(*) > 0 FROM firings", "1");
    program_signal(served->program, SIGSTOP);
    nanosleep(&(struct timespec){.tv_nsec = 700L * 1000 * 1000}, NULL);
    program_signal(served->program, SIGCONT);
    expect_rows(box,
                "SELECT max(gap) >= 500 FROM (SELECT substr(key, 4) - lag(substr(key, 4))"
                " OVER (ORDER BY id) gap FROM firings)",
                "1");
}

Test(triggers, cron_reads_the_local_clock)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(
        box, "noon",
        "trigger: {type: cron, props: {schedule: 0 12 * * *}}, " NOTIFY("{event.time}"));
    /* A zone in which it is nearly noon. */
    long behind = (time(NULL) + 4 + 12 * 3600L) % 86400;
    sandbox_set(
        box, "TZ",
        sandbox_format(box, "ZZZ%ld:%ld:%ld", behind / 3600, behind / 60 % 60, behind % 60));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "T12:00:00");
}

Test(triggers, a_file_is_followed_from_before_it_exists_through_an_editors_saves)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_FILE("path: ~/x/y/notes") TELL_CHANGE);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    shell(box, "echo 1 > new; mkdir -p x/y; mv new x/y/notes");
    expect_change(served, "created", "x/y/notes", 1);
    shell(box, "echo 2 > x/y/other; mv x/y/other x/y/notes");
    expect_change(served, "changed", "x/y/notes", 1);
    shell(box, "echo 3 > x/y/neighbour; echo 3 >> x/y/notes");
    expect_firings(box, "done done done");
    shell(box, "mv x/y x/z");
    expect_change(served, "deleted", "x/y/notes", 1);
    shell(box, "mv x/z x/y");
    expect_firings(box, "done done done done done");
    shell(box, "mv x/y x/z");
    expect_firings(box, "done done done done done done");
}

Test(triggers, one_that_cannot_be_armed_says_why_until_it_is_rearmed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    shell(box, "ln -s knot knot");
    save_automation(box, "a", ON_FILE("path: ~/knot/file") TELL_CHANGE);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "automation \"a\" is not armed: cannot watch");
    expect_contains(levi_ok(box, "call", "automation.list"), "broken");
    shell(box, "rm knot; mkdir knot");
    levi_ok(box, "call", "automation.rearm");
    expect_rows(box, "SELECT value FROM state WHERE key LIKE 'armed %'", "{}");
    shell(box, "touch knot/file");
    expect_change(served, "created", "knot/file", 1);
}

Test(triggers, a_link_is_followed_to_its_file)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    shell(box, "mkdir real; echo 1 > real/file; ln -s real/file link");
    save_automation(box, "a", ON_FILE("path: ~/link") TELL_CHANGE);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    shell(box, "echo 2 >> real/file");
    expect_change(served, "changed", "link", 1);
}

Test(triggers, a_folder_fires_once_for_a_batch_in_whichever_server)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    shell(box, "mkdir in batch; cd batch; mkdir .git; touch a.md b.md c.txt .git/d.md");
    save_automation(box, "a", ON_FILE("path: ~/in/, glob: '*.md'") TELL_CHANGE);
    SERVE(box, one);
    SERVE(box, two);
    shell(box, "mv batch in");
    expect_firings(box, "done");
    shell(box, "echo x >> in/batch/b.md");
    expect_firings(box, "done done");
    expect_rows(box,
                "SELECT data ->> 'text' ->> 'change', data ->> 'text' ->> 'count' FROM events"
                " WHERE kind = 'fired'",
                "created|2\nchanged|1");
}

Test(triggers, a_glob_takes_characters_in_a_server_which_sets_no_locale)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    shell(box, "mkdir in batch; cd batch; touch 北é.md aê.md é.md aë.md abé.md");
    save_automation(box, "a", ON_FILE("path: ~/in/, glob: '?[é-ê].md'") TELL_CHANGE);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    shell(box, "mv batch in");
    expect_change(served, "created", "in/batch/aê.md", 2);
}

Test(triggers, a_large_folder_is_read_aside)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    shell(box, "mkdir in many; cd many; i=0; while [ $i -lt 900 ]; do : > $i; i=$((i + 1)); done");
    save_automation(box, "a", ON_FILE("path: ~/in") TELL_CHANGE);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    shell(box, "mv many in");
    expect_change(served, "created", "in/many/0", 900);
    shell(box, "rm in/many/7");
    expect_change(served, "deleted", "in/many/7", 1);
}

Test(triggers, one_that_writes_the_file_that_it_watches_is_cut_off)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_command(box, "grow", sandbox_format(box, "echo x >> %s/log", box->home));
    save_automation(box, "a", "unattended: true, " ON_FILE("path: ~/log") CALL("grow"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    shell(box, "echo x > log");
    expect_output(served->program, "a loop: 8 firings in a row each seemed to cause the next");
}

Test(triggers, files_that_keep_coming_while_a_persona_only_talks_are_no_loop)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_FILE("path: ~/log") ASK("x"));
    SERVE(box, served);
    for (int i = 1; i <= 10; i++) {
        mock_say_paused(box->mock, "a", "b");
        shell(box, "echo x >> log");
        expect_rows(box, "SELECT count(*) FROM firings", sandbox_format(box, "%d", i));
        if (i > 1)
            mock_release(box->mock, i - 1);
        mock_chat(box->mock, i);
    }
}

Test(triggers, a_webhook_answers_only_its_app_and_a_retry_fires_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *other = served_app(served, "other", "");
    served_app(served, "ci", "");
    save_automation(box, "built",
                    "trigger: {type: webhook, props: {app: ci}}, " NOTIFY(
                        "{event.app} {event.query.ref} {event.body}"));
    struct answer *foreign = served_ask(served, .path = "/hooks/built", .body = "{}", .key = other);
    expect_status(foreign, 404);
    expect_same(foreign->text, served_post(served, "/hooks/none", "{}")->text);
    expect_status(served_post(served, "/hooks/built", "{"), 400);
    for (int i = 0; i < 2; i++)
        expect_json(expect_status(served_ask(served, .path = "/hooks/built?ref=main", .body = "[1]",
                                             .headers = WORDS("Idempotency-Key: 7")),
                                  202),
                    i ? "{\"firing\": 1, \"duplicate\": true}"
                      : "{\"firing\": 1, \"duplicate\": false}");
    expect_output(served->program, "ci main [1]");
    expect_status(served_ask(served, .path = "/hooks/built?ref=x", .body = "plain {",
                             .headers = WORDS("Content-Type: text/plain")),
                  202);
    expect_output(served->program, "ci x plain {");
    expect_firings(box, "done done");
}

Test(triggers, a_run_that_ends_in_another_process_fires_if_it_fits)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(
        box, "a", "trigger: {type: run, props: {status: failed}}, " NOTIFY("{event.title} failed"));
    save_automation(
        box, "b",
        "trigger: {type: run, props: {status: interrupted}}, " NOTIFY("{event.title} died"));
    save_automation(
        box, "c",
        "trigger: {type: run, props: {status: done, kind: turn}}, " NOTIFY("{event.title} ended"));
    levi(box, "call", "time.wait", "{}");
    mock_say_paused(box->mock, "a", "b");
    struct program *asking = levi_start(box, NULL, "ask", "Slow");
    mock_chat(box->mock, 1);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    levi_ok(box, "call", "time.now");
    levi(box, "call", "time.add", "{\"days\": \"x\"}");
    expect_output(served->program, "time.add failed");
    program_signal(asking, SIGKILL);
    expect_output(served->program, "Slow died");
    expect_firings(box, "done done");
    mock_say(box->mock, "Whole.");
    levi_ok(box, "runs", "--resume",
            sandbox_query(box, "SELECT id FROM runs WHERE title = 'Slow'"));
    expect_output(served->program, "Slow ended");
}

Test(triggers, a_watch_that_turns_red_fires_its_listeners)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(
        levi_piped(box,
                   "{type: watch, name: busy, metric: pool_busy, op: '>', threshold: 0}"
                   "\n---\n{type: watch, name: calm, metric: pool_busy, op: '>', threshold: 9}",
                   "import", "--trust", "-"));
    save_automation(box, "work", ON_MARKER("go") ASK("x"));
    save_automation(
        box, "a",
        "trigger: {type: watch, props: {watch: busy}}, " NOTIFY("{event.metric} is {event.value}"));
    save_automation(box, "b", "trigger: {type: watch, props: {watch: calm}}, " NOTIFY("x"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    mock_say_paused(box->mock, "a", "b");
    set_marker(box, "go", "");
    expect_output(served->program, "pool_busy is 1");
    expect_firings(box, "running done");
}
