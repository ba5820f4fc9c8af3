/* Killing `levi serve` at work, and the commands that make and revoke its keys. */
#include "tests/support/automations.h"
#include "tests/support/kills_work.h"

static struct served *serve(struct attempt *attempt, const char *permissions)
{
    if (!attempt->number)
        attempt->key = sandbox_app(attempt->box, "shop", permissions);
    struct served *served = served_start(attempt->box, NULL);
    served->key = attempt->key;
    return served;
}

/* Gives the status that the client got, or 0. */
static int kill_during(struct attempt *attempt, struct served *served, struct answer *answer)
{
    kill_program(attempt, served->program);
    return answer_wait(answer)->status;
}

enum fate kills_db_write(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    AUTO_SERVED struct served *served = serve(attempt, "db:personas");
    const char *body = sandbox_format(box, "{\"name\": \"%s\", \"prompt\": \"%0*d\"}",
                                      stamp(attempt), PADDING * 10, 0);
    int status =
        kill_during(attempt, served, served_open(served, .path = "/db/personas", .body = body));
    const char *length = ask_store(
        box, "SELECT length(json_extract(body, '$.prompt')) FROM " LATEST " WHERE name = '%s'",
        stamp(attempt));
    expect_same(length, *length ? sandbox_format(box, "%d", PADDING * 10) : "");
    return kills_fate(*length, status);
}

static enum fate served_turn(struct attempt *attempt, int padding)
{
    struct sandbox *box = attempt->box;
    const char *reply = sandbox_format(box, "%s%0*d", long_reply(attempt), padding, 0);
    AUTO_MOCK struct mock *mock = mock_start();
    mock_say(mock, reply);
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(mock));
    AUTO_SERVED struct served *served = serve(attempt, "personas:scribe");
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(box->mock));
    const char *body = sandbox_format(box, "{\"persona\": \"scribe\", \"message\": \"%s\\n%0*d\"}",
                                      stamp(attempt), padding, 0);
    int status =
        kill_during(attempt, served, served_open(served, .path = "/leviathan/chat", .body = body));
    expect_lacks(levi_ok(box, "runs", "--json"), "\"running\"");
    return kills_fate(stored_of(attempt, reply) == strlen(reply), status);
}

enum fate kills_served_turn(struct attempt *attempt)
{
    return served_turn(attempt, 0);
}

enum fate kills_large_turn(struct attempt *attempt)
{
    return served_turn(attempt, LARGE_PADDING);
}

/* It acts only once all of it is on record. */
enum fate kills_long_call(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    AUTO_SERVED struct served *served = serve(attempt, "adapters:acquire");
    const char *body = sandbox_format(box, "{\"key\": \"%s\", \"text\": \"%0*d\"}", stamp(attempt),
                                      LARGE_PADDING, 0);
    int status = kill_during(attempt, served,
                             served_open(served, .path = "/api/adapters/acquire", .body = body));
    const char *length =
        ask_store(box, "SELECT length(text) FROM memories WHERE key = '%s'", stamp(attempt));
    if (*length) {
        expect_same(length, sandbox_format(box, "%d", LARGE_PADDING));
        expect_same(ask_store(box,
                              "SELECT length(data ->> 'arguments' ->> 'text') FROM events"
                              " WHERE kind = 'call' AND instr(data, '%s')",
                              stamp(attempt)),
                    length);
    }
    return kills_fate(*length, status);
}

static long deeds(struct attempt *attempt)
{
    return strtol(shell_ok(attempt->box, "grep -c %s deeds; true", stamp(attempt)), NULL, 10);
}

/* The tool `deed` adds its argument to the file "deeds". */
static void offer_deed(struct sandbox *box, const char *consequence)
{
    sandbox_write(box, "deeds", "");
    trust(box, sandbox_format(box,
                              "{type: functioncall, name: deed, consequence: %s, executor: {kind: "
                              "command, argv: [sh, -c, 'echo $1 >>~/deeds', sh, '{what}']}}",
                              consequence));
}

/* An event that was accepted fires, unless the kill cut that short; and none ever fires twice. */
enum fate kills_firing(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    AUTO_SERVED struct served *served = serve(attempt, "adapters:time.now");
    if (!attempt->number) {
        offer_deed(box, "routine");
        save_automation(
            box, "hook",
            "trigger: {type: webhook, props: {app: shop}}, actions: [{type: tool, props:"
            " {tool: deed, arguments: {what: '{event.body.what}'}}}]");
    }
    struct asking event = {"/hooks/hook", sandbox_format(box, "{\"what\": \"%s\"}", stamp(attempt)),
                           .headers =
                               WORDS(sandbox_format(box, "Idempotency-Key: %s", stamp(attempt)))};
    int status = kill_during(attempt, served, served_begin(served, &event));
    const char *row = sandbox_format(box, "FROM firings WHERE instr(key, '%s')", stamp(attempt));
    bool queued = *ask_store(box, "SELECT 1 %s", row);
    cr_assert(queued || !status, "an event that got %d is not in the store", status);
    bool done = text_same(ask_store(box, "SELECT status %s", row), "done");

    AUTO_SERVED struct served *next = served_start(box, NULL);
    next->key = attempt->key;
    cr_assert_eq(
        json_true(expect_status(answer_wait(served_begin(next, &event)), 202), "duplicate"),
        queued);
    expect_rows(box, sandbox_format(box, "SELECT status IN ('done', 'interrupted') %s", row), "1");
    bool cut = !text_same(ask_store(box, "SELECT status %s", row), "done");
    cr_assert(deeds(attempt) == 1 || (cut && !deeds(attempt)));
    sandbox_query(box, "UPDATE firings SET time = time - 3600000"); /* clear of the rate limit */
    return kills_fate(done, false);
}

/* The call acts at most once, only after a recorded yes, and its hold does not outlive the server.
 */
enum fate kills_hold_answer(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    if (!attempt->number)
        offer_deed(box, "consequential");
    AUTO_SERVED struct served *served = serve(attempt, "adapters:deed");
    struct answer *call =
        served_open(served, .path = "/api/adapters/deed",
                    .body = sandbox_format(box, "{\"what\": \"%s\"}", stamp(attempt)));
    const char *row = sandbox_format(box, "FROM holds WHERE instr(shown, '%s')", stamp(attempt));
    expect_rows(box,
                sandbox_format(
                    box, "SELECT count(*) FROM state WHERE key = 'hold ' || (SELECT id %s)", row),
                "1");
    struct program *yes =
        levi_start(box, NULL, "holds", ask_store(box, "SELECT id %s", row), "yes");
    int status = kill_during(attempt, served, call);
    bool said = program_wait(yes)->status == 0;
    bool stored = text_same(ask_store(box, "SELECT answer %s", row), "yes");
    cr_assert_eq(said, stored);
    cr_assert(deeds(attempt) <= stored && deeds(attempt) >= (status == 200));
    expect_lacks(levi_ok(box, "holds"), "deed");
    return kills_fate(stored, status);
}

static int status_with(struct sandbox *box, const char *key)
{
    AUTO_SERVED struct served *served = served_start(box, NULL);
    return served_ask(served, .path = "/openapi.json", .key = key)->status;
}

enum fate kills_key_making(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    if (!attempt->number)
        trust(box, "{type: app, name: shop}");
    const char *before = sandbox_query(box, "SELECT count(*) FROM app_keys");
    struct program *make = levi_start(box, NULL, "key", "shop");
    kill_program(attempt, make);
    if (*make->out)
        cr_assert_eq(
            status_with(box, sandbox_format(box, "%.*s", (int)strcspn(make->out, "\n"), make->out)),
            200);
    return kills_fate(!text_same(before, sandbox_query(box, "SELECT count(*) FROM app_keys")),
                      *make->out);
}

/* All of an app's keys go together. */
enum fate kills_key_revoking(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *key = sandbox_app(box, "shop", "adapters:time.now");
    levi_ok(box, "key", "shop");
    const char *before = sandbox_query(box, "SELECT count(app) FROM app_keys");
    struct program *revoke = levi_start(box, NULL, "key", "shop", "--revoke", "--json");
    kill_program(attempt, revoke);
    bool revoked = status_with(box, key) == 401;
    expect_same(sandbox_query(box, "SELECT count(app) FROM app_keys"), revoked ? "0" : before);
    return kills_fate(revoked, *revoke->out);
}
