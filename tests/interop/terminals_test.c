/* The HUD behind a real sshd, in real tmux and in GNU screen. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/journeys.h"

static struct hud *open_terminal(struct sandbox *box, const char *line)
{
    return shell_on_tty(box, JOURNEY_COLUMNS, JOURNEY_ROWS, line);
}

/* SSH */

/* Gives its port. It accepts one scratch key, and reads nothing of the account's own. */
static int start_sshd(struct sandbox *box)
{
    /* Only as root does it need the folder that its service would have made. */
    check_system(geteuid() || mkdir("/run/sshd", 0755) == 0 || errno == EEXIST, "/run/sshd");
    int port;
    close(mock_bind(&port));
    expect_ok(sandbox_shell(box, "for key in host user; do\n"
                                 "  [ -f $key ] || ssh-keygen -q -t ed25519 -N '' -f $key\n"
                                 "done; echo \"ours $(cat host.pub)\" >known_hosts"));
    const char *config = sandbox_format(box,
                                        "ListenAddress 127.0.0.1:%d\n"
                                        "HostKey %s/host\n"
                                        "AuthorizedKeysFile %s/user.pub\n"
                                        "SetEnv HOME=%s\n"
                                        "AuthenticationMethods publickey\n"
                                        "KexAlgorithms curve25519-sha256\n"
                                        "DisableForwarding yes\n"
                                        "PermitUserRC no\n"
                                        "PidFile none\n"
                                        "StrictModes no\n",
                                        port, box->home, box->home, box->home);
    const char *path = sandbox_write(box, "sshd_config", config);
    expect_output(program_start(box, NULL, "/usr/sbin/sshd", WORDS("-D", "-e", "-f", path)),
                  "Server listening on 127.0.0.1");
    return port;
}

/* TERM and SSH's own variables cross the link. The rest of the environment is the sandbox's. */
static struct hud *ssh_to(struct sandbox *box, int port, const char *path)
{
    AUTO_BUF struct buf login = {0};
    buf_format(&login, "cd '%s' && exec env -i", box->home);
    JSON_EACH (entry, box->environment)
        buf_format(&login, " '%s=%s'", entry->string, entry->valuestring);
    buf_format(&login, " TERM=\"$TERM\" SSH_TTY=\"$SSH_TTY\" '%s'", path);
    return open_terminal(
        box, sandbox_format(box,
                            "exec ssh -t -F /dev/null -e none -i user -o IdentitiesOnly=yes"
                            " -o BatchMode=yes -o LogLevel=error -o HostKeyAlias=ours"
                            " -o StrictHostKeyChecking=yes -o UserKnownHostsFile=known_hosts"
                            " -o GlobalKnownHostsFile=/dev/null -p %d 127.0.0.1 exec '%s'",
                            port, sandbox_script(box, "login", login.data)));
}

static struct hud *over_ssh(struct sandbox *box, const char *path)
{
    return ssh_to(box, start_sshd(box), path);
}

JOURNEYS(terminals_ssh, over_ssh)
UNMEDIATED_JOURNEYS(terminals_ssh, over_ssh)

Test(terminals_ssh, with_no_shell_to_return_to_suspending_comes_straight_back)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, over_ssh, "exec " JOURNEY_HUD);
    press(hud, "ctrl+z");
    expect_bytes(hud, "\033[?2004l");
    expect_text(hud, "Answer in haiku.");
    type(hud, "still here");
    expect_text(hud, "still here");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
}

/* A slow link */

static struct relay *slow_link;

/* 64 kbit/s, and 150 ms there and back. */
static struct hud *over_slow_ssh(struct sandbox *box, const char *path)
{
    slow_link = relay_start(start_sshd(box), 8000, 75);
    return ssh_to(box, relay_port(slow_link), path);
}

/* Quits while answers are still owed, none of which may reach the shell. */
static void expect_short_queue(struct sandbox *box, struct hud *hud)
{
    size_t peak = relay_peak(slow_link);
    cr_assert_leq(peak, 20 * 1000, "%zu bytes were queued", peak);
    press(hud, "ctrl+l");
    for (int64_t since = 0; relay_peak(slow_link) < 1000; hud_screen(hud))
        cr_assert(check_patient(&since), "nothing was repainted");
    press(hud, "ctrl+q");
    expect_text(hud, "reading");
    type(hud, "mine\r");
    expect_exit(hud, 0);
    expect_same(sandbox_read(box, "line"), "mine\n");
    relay_stop(&slow_link);
}

#define HUD_THEN_READER JOURNEY_HUD "; echo reading; head -n 1 >line"

Test(terminals_slow, a_fast_reply_builds_no_queue)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_RELAY struct relay *pacer = journey_long_reply(box);
    AUTO_HUD struct hud *hud = journey_start(box, over_slow_ssh, HUD_THEN_READER);
    type(hud, "Go on.\r");
    mock_chat(box->mock, 1);
    type(hud, "meanwhile");
    expect_text(hud, "meanwhile");
    expect_text(hud, "Finis");
    cr_assert_gt(relay_peak(pacer), 0, "the reply was not paced");
    expect_short_queue(box, hud);
}

Test(terminals_slow, a_held_key_builds_no_queue)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, over_slow_ssh, HUD_THEN_READER);
    journey_flip_tabs(hud);
    press(hud, "f4");
    type(hud, "afterwards");
    expect_text(hud, "afterwards");
    expect_short_queue(box, hud);
}

/* tmux */

#define TMUX "tmux -S \"$HOME/tmux\" -f /dev/null"

/* The server stays in the foreground, so that it ends with the sandbox. Gives a client's command.
 */
static const char *start_tmux(struct sandbox *box, const char *extended_keys, const char *path)
{
    program_start(box, NULL, "/bin/sh", WORDS("-c", "exec " TMUX " -D"));
    const char *socket = sandbox_format(box, "%s/tmux", box->home);
    for (int64_t since = 0; access(socket, F_OK) != 0;)
        cr_assert(check_patient(&since), "tmux did not start");
    return sandbox_format(box,
                          "exec " TMUX " -N set -g status off \\; set -s escape-time 20000 \\;"
                          " set -g default-shell /bin/sh \\; set -s extended-keys %s \\;"
                          " new -A -s hud '%s'",
                          extended_keys, path);
}

static struct hud *in_tmux(struct sandbox *box, const char *path)
{
    return open_terminal(box, start_tmux(box, "off", path));
}

static struct hud *in_extended_tmux(struct sandbox *box, const char *path)
{
    return open_terminal(box, start_tmux(box, "on", path));
}

JOURNEYS(terminals_tmux, in_tmux)
JOURNEY(terminals_tmux_extended, in_extended_tmux, plain_keys)
JOURNEY(terminals_tmux_extended, in_extended_tmux, extended_keys)

Test(terminals_tmux, the_hud_outlives_a_dropped_connection)
{
    AUTO_BOX struct sandbox *box = journey_open();
    const char *client = start_tmux(box, "off", sandbox_script(box, "hud", JOURNEY_HUD));
    AUTO_HUD struct hud *hud = journey_start(box, over_ssh, client);
    int chat = mock_say_paused(box->mock, "An old pond.", " A frog leaps.");
    type(hud, "A haiku, please.\r");
    expect_text(hud, "An old pond.");
    hud_hang_up(hud);
    hud_wait(hud);
    mock_release(box->mock, chat);

    AUTO_HUD struct hud *again = journey_start(box, over_ssh, client);
    expect_text(again, "An old pond. A frog leaps.");
    press(again, "ctrl+q");
    expect_exit(again, 0);
}

/* GNU screen */

/* Without autodetach it ends with its terminal. Its command key is moved off Ctrl+A. */
static struct hud *in_screen(struct sandbox *box, const char *path)
{
    sandbox_write(box, "screenrc", "startup_message off\nautodetach off\nescape ^Oo\n");
    return open_terminal(box, sandbox_format(box,
                                             "mkdir -pm 700 screens; SCREENDIR=$HOME/screens"
                                             " SYSSCREENRC=/dev/null exec screen -c screenrc '%s'",
                                             path));
}

JOURNEYS(terminals_screen, in_screen)
