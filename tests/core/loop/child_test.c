#include "core/loop/child.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/loop/loop.h"
#include "tests/support/check.h"

static struct {
    bool over;
    struct buf told; /* status, output, errors and failure, with | between them */
} seen;

static void done(void *context, const struct child_result *result, const struct error *failure)
{
    buf_format(&seen.told, "%d|%s|%s|%s", result->status, buf_text(&result->out),
               buf_text(&result->err), failure ? failure->text : "");
    seen.over = true;
}

static struct child *start(const char *script, struct child_request request)
{
    char shell[] = "/bin/sh", flag[] = "-c", only[] = "ONLY=this";
    AUTO_FREE char *text = xstrdup(script);
    request.argv = request.argv ? request.argv : (char *[]){shell, flag, text, NULL};
    request.environment = (char *[]){only, NULL};
    request.output_limit = request.output_limit ? request.output_limit : 100;
    return child_start(&request, done, NULL);
}

static const char *run(const char *script, struct child_request request)
{
    buf_cut(&seen.told, 0);
    seen.over = false;
    start(script, request);
    cr_assert_not(seen.over);
    loop_run(&seen.over);
    return seen.told.data;
}

Test(child, gets_its_input_and_only_its_environment)
{
    setenv("OURS", "leaked", true);
    expect_same(run("cat; printf $ONLY$OURS >&2; exit 3", (struct child_request){.input = "in"}),
                "3|in|this|/bin/sh exited with status 3");
}

Test(child, large_input_blocks_nothing_whether_it_is_read_or_not)
{
    AUTO_FREE char *large = xformat("start%*s", 1 << 20, "");
    expect_same(run("cat", (struct child_request){.input = large, .output_limit = 5}), "0|start||");
    expect_same(run("exec <&-", (struct child_request){.input = large}), "0|||");
}

Test(child, a_missing_program_is_explained)
{
    char missing[] = "/no/such/program";
    expect_contains(run("", (struct child_request){.argv = (char *[]){missing, NULL}}),
                    "-1|||cannot run /no/such/program: ");
}

Test(child, does_not_inherit_ignored_signals)
{
    signal(SIGPIPE, SIG_IGN);
    expect_contains(run("kill -PIPE $$", (struct child_request){0}), "was ended by signal 13");
}

Test(child, is_stopped_at_its_time_limit)
{
    expect_same(run("sleep 600", (struct child_request){.limit_ms = 20}),
                "-1|||/bin/sh did not finish within 0.02 seconds");
}

Test(child, cancelling_kills_its_descendants_too)
{
    int ends[2];
    check_system(pipe(ends) == 0, "pipe");
    AUTO_FREE char *script = xformat("sleep 600 & echo >/dev/fd/%d; wait", ends[1]);
    struct child *child = start(script, (struct child_request){0});
    close(ends[1]);
    char byte;
    cr_assert_eq(read(ends[0], &byte, 1), 1);

    child_cancel(child);

    cr_assert_eq(read(ends[0], &byte, 1), 0, "the pipe closes once all who hold it are gone");
    expect_same(run("printf next", (struct child_request){0}), "0|next||");
}

Test(child, leaves_other_children_to_their_owners)
{
    pid_t other = fork();
    if (!other)
        _exit(7);
    run(":", (struct child_request){0});

    int status;
    cr_assert(waitpid(other, &status, 0) == other && WEXITSTATUS(status) == 7);
}
