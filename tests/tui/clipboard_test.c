#include "tui/terminal/clipboard.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/loop.h"
#include "tests/support/sandbox.h"
#include "tui/terminal/terminal.h"

static struct buf known;

static void note(void *done, bool sent, const char *what_is_known)
{
    buf_format(&known, "%s: %s", sent ? "sent" : "kept", what_is_known);
    *(bool *)done = true;
}

static const char *copied(const char *text)
{
    bool done = false;
    buf_cut(&known, 0);
    clipboard_copy(text, note, &done);
    loop_run(&done);
    return known.data;
}

static void start(void)
{
    unsetenv("TMUX");
    unsetenv("STY");
}

TestSuite(clipboard, .init = start);

Test(clipboard, refuses_what_cannot_arrive_whole)
{
    AUTO_FREE char *large = xformat("%*s", CLIPBOARD_LIMIT + 1, "");
    expect_same(copied(large), "kept: Not copied: a copy holds at most 72 KiB");
    expect_contains(copied("a" TEXT_NUL), "kept: ");
    expect_contains(copied("no terminal is open"), "kept: ");
}

Test(clipboard, gives_tmux_the_text_and_no_keys)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_script(
        box, "tmux",
        sandbox_format(box, "{ echo \"$* $TMUX [$SOME_KEY]\"; cat; } >%s/got", box->home));
    setenv("PATH", sandbox_format(box, "%s:/usr/bin:/bin", box->home), 1);
    setenv("TMUX", "ours", 1);
    setenv("SOME_KEY", "secret", 1);
    expect_contains(copied("北京\n"), "sent: In tmux's paste buffer");
    expect_same(sandbox_read(box, "got"), "load-buffer -w - ours []\n北京\n");
    sandbox_script(box, "tmux", "echo 'no server running' >&2; exit 1");
    expect_same(copied("text"), "kept: Not copied to tmux: no server running");
}

static void ignore(void)
{
}

Test(clipboard, writes_osc_52_and_wraps_it_for_gnu_screen)
{
    static const struct terminal_hooks hooks = {.stale = ignore, .lost = ignore};
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    check_system(master >= 0 && !grantpt(master) && !unlockpt(master), "open a terminal");
    int slave = open(ptsname(master), O_RDWR | O_NOCTTY);
    check_system(slave >= 0 && dup2(slave, 0) >= 0 && dup2(slave, 1) >= 0, "attach it");
    setenv("TERM", "xterm-256color", 1);
    cr_assert(terminal_open(&hooks, NULL));
    expect_contains(copied("北京!"), "sent: Sent to the terminal");
    copied("ab");
    setenv("STY", "1.ours", 1);
    copied("abc");
    terminal_close();

    AUTO_BUF struct buf written = {0};
    for (char byte; !strstr(buf_text(&written), "\033[?2004l") && read(master, &byte, 1) == 1;)
        buf_char(&written, byte);
    expect_contains(buf_text(&written),
                    "\033]52;c;5YyX5LqsIQ==\a\033]52;c;YWI=\a\033P\033]52;c;YWJj\a\033\\");
}
