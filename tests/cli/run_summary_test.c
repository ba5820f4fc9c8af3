/* A coding run that outgrows its model's context. */
#include <signal.h>

#include "tests/cli/coding.h"

#define READ(name) "read_file", "{\"path\":\"" name "\"}"
#define TOO_LONG                                                                                   \
    (struct mock_reply)                                                                            \
    {                                                                                              \
        400, .body = "{\"error\":\"prompt is too long\"}"                                          \
    }

/* Each file takes about 4,000 tokens, and the run has read both once chat 2 is answered. */
static struct sandbox *after_two_reads(void)
{
    struct sandbox *box = sandbox_open();
    add_project(box, "");
    AUTO_BUF struct buf filler = {0};
    for (int i = 0; i < 200; i++)
        buf_format(&filler, "%079d\n", i);
    sandbox_write(box, "app/a", sandbox_format(box, "APPLES\n%s", filler.data));
    sandbox_write(box, "app/b", sandbox_format(box, "BEANS\n%s", filler.data));
    mock_call(box->mock, READ("a"));
    mock_call(box->mock, READ("b"));
    return box;
}

static void expect_summarised(struct sandbox *box, int summary)
{
    expect_contains(mock_user_text(mock_chat(box->mock, summary)), "APPLES");
    const char *next = mock_chat(box->mock, summary + 1)->body.data;
    expect_contains(next, "It read the files.");
    expect_contains(next, "Tidy the larder");
    expect_lacks(next, "APPLES");
}

Test(run_summary, near_the_limit_it_summarises_and_goes_on)
{
    AUTO_BOX struct sandbox *box = after_two_reads();
    const char *provider = sandbox_format(
        box, "{type: provider, name: v, base_url: '%s', model: mock, context: 10000}",
        mock_url(box->mock));
    expect_ok(levi_piped(box, provider, "import", "--trust", "-"));
    mock_say(box->mock, "It read the files.");
    mock_say(box->mock, "Tidied.");
    struct program *run = levi(box, "run", "app", "Tidy the larder");
    expect_same(expect_ok(run), "Tidied.\n");
    expect_contains(run->err, "a summary now stands for the first");
    expect_summarised(box, 3);
    expect_contains(levi_ok(box, "runs", "1"), "a summary stands for the first");
}

Test(run_summary, a_refusal_for_length_does_the_same)
{
    AUTO_BOX struct sandbox *box = after_two_reads();
    mock_queue(box->mock, TOO_LONG);
    mock_say(box->mock, "It read the files.");
    mock_say(box->mock, "Tidied.");
    expect_contains(levi_ok(box, "run", "app", "--json", "Tidy the larder"),
                    "\"type\":\"summary\"");
    expect_summarised(box, 4);
}

Test(run_summary, it_is_tried_once_for_each_step)
{
    AUTO_BOX struct sandbox *box = after_two_reads();
    for (int i = 0; i < 3; i++)
        mock_queue(box->mock, TOO_LONG);
    expect_failure(levi(box, "run", "app", "Tidy the larder"), 1, "too long");
    cr_assert_eq(mock_chats(box->mock), 5);
}

Test(run_summary, a_cancel_ends_the_summary_too)
{
    AUTO_BOX struct sandbox *box = after_two_reads();
    mock_queue(box->mock, TOO_LONG);
    int summary = mock_say_paused(box->mock, "It read", " them.");
    struct program *run = levi_start(box, NULL, "run", "app", "Tidy the larder");
    mock_chat(box->mock, summary);
    program_signal(run, SIGINT);
    expect_failure(run, 1, "cancelled");
    expect_rows(box, "SELECT status FROM runs", "cancelled\ncancelled");
}
