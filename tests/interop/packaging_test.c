/* What `make install`, `make deb` and `make dist` produce, used as its users would use it. */
#include <unistd.h>

#include "cli/verbs.h"
#include "tests/support/hud.h"

static const char *shell(struct sandbox *box, const char *line)
{
    return expect_ok(sandbox_shell(box, line));
}
#define shell(...) HERE(shell(__VA_ARGS__))

/* With -o, make takes this build as it is, though the sandbox lacks the flags that made it. */
static void make(struct sandbox *box, const char *goal)
{
    AUTO_FREE char *tree = realpath(".", NULL);
    sandbox_set(box, "TREE", tree);
    /* The tree may be another user's, and the sandbox has none of the settings that allow it. */
    sandbox_write(box, ".gitconfig", sandbox_format(box, "[safe]\ndirectory = %s\n", tree));
    shell(box, sandbox_format(box,
                              "umask 077; make -s -C \"$TREE\" BUILD=" LEVI_FOLDER " -o packages"
                              " -o " LEVI_FOLDER "/levi -o " LEVI_FOLDER "/levi.1 %s",
                              goal));
}

/* Imports a persona, asks it, and opens the HUD. Root first gives the sandbox to `nobody`. */
static void do_the_main_job(struct sandbox *box, const char *prefix)
{
    sandbox_write(box, "work/pilot.yaml", "type: persona\nname: pilot\nprompt: Mind the rocks.\n");
    const char *become = "";
    if (geteuid() == 0) {
        shell(box, "chown 65534 .. . work \"$TMPDIR\" work/*");
        become = "setpriv --reuid 65534 --regid 65534 --clear-groups";
    }
    const char *levi = sandbox_format(box, "cd work && exec %s ~/%s/bin/levi", become, prefix);

    expect_contains(shell(box, sandbox_format(box, "%s import pilot.yaml", levi)), "pilot");
    cr_assert_str_neq(shell(box, "stat -c %u $LEVI_HOME/levi.db"), "0\n");
    mock_say(box->mock, "Hard to port.");
    expect_same(shell(box, sandbox_format(box, "%s ask -p pilot Which way", levi)),
                "Hard to port.\n");
    expect_contains(mock_system(mock_chat(box->mock, 1)), "Mind the rocks.");

    AUTO_HUD struct hud *hud =
        hud_ready(shell_on_tty(box, 100, 30, sandbox_format(box, "%s --persona pilot", levi)));
    mock_say(box->mock, "Steady as she goes.");
    type(hud, "And now?");
    press(hud, "enter");
    expect_text(hud, "Steady as she goes.");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
}

Test(packaging, an_install_does_the_main_job_and_uninstalls)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    make(box, "install PREFIX=\"$HOME/opt\"");
    expect_same(shell(box, "cd opt; find . -type f ! -path './share/doc/*' | LC_ALL=C sort"),
                "./bin/levi\n"
                "./share/bash-completion/completions/levi\n"
                "./share/fish/vendor_completions.d/levi.fish\n"
                "./share/man/man1/levi.1\n"
                "./share/systemd/user/levi.service\n"
                "./share/zsh/site-functions/_levi\n");
    shell(box, "diff -r \"$TREE/docs\" opt/share/doc/levi/docs");
    expect_same(shell(box, "find opt ! -perm -o=r"), "");

    do_the_main_job(box, "opt");

    make(box, "uninstall PREFIX=\"$HOME/opt\"");
    expect_same(shell(box, "find opt -name '*levi*' -o -type f"), "");
}

Test(packaging, the_link_needs_no_zlib_where_there_is_none)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *script = realpath("scripts/libraries.sh", NULL);
    sandbox_write(box, "probe.pc",
                  "Name: probe\nDescription: -\nVersion: 1\nLibs: -lprobe\nLibs.private: -lz\n");
    /* A compiler gives back the bare name of a library that it cannot find. */
    sandbox_write(box, "bare-cc", "echo \"${1#*=}\"\n");
    const char *line = sandbox_format(box, "PKG_CONFIG_PATH=. CC='sh bare-cc' '%s' probe", script);
    expect_same(shell(box, line), "-lprobe\n");
}

Test(packaging, systemd_accepts_the_unit)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    if (sandbox_shell(box, "command -v systemd-analyze")->status)
        cr_skip_test("there is no systemd here");
    make(box, "install PREFIX=\"$HOME/my opt\"");
    expect_same(shell(box, "XDG_RUNTIME_DIR=$TMPDIR systemd-analyze --user --man=no verify "
                           "'my opt/share/systemd/user/levi.service' 2>&1"),
                "");
}

Test(packaging, the_man_page_has_every_command_and_no_warning)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    make(box, "install DESTDIR=\"$HOME/a stage\" PREFIX=/usr");
    struct program *man =
        sandbox_shell(box, "MANWIDTH=80 man --warnings=w -M \"$HOME/a stage/usr/share/man\" levi");
    const char *page = expect_ok(man);
    expect_same(man->err, "");
    for (const struct verb *verb = verbs + 1; verb->name; verb++)
        expect_contains(page, sandbox_format(box, "\n       levi %s", verb->name));
    for (const char *const *part = WORDS("-o, --output FILE", "claude-agent", "EXIT STATUS",
                                         "LEVI_HOME", "levi.db", LEVI_VERSION);
         *part; part++)
        expect_contains(page, *part);
}

Test(packaging, the_deb_does_the_main_job)
{
    if (access("/etc/debian_version", F_OK) != 0)
        cr_skip_test("the package is built from Debian's own records");
    AUTO_BOX struct sandbox *box = sandbox_open();
    make(box, "deb OUT=\"$HOME\" DEBFULLNAME=Packagers DEBEMAIL=all@example.org");

    const char *control = shell(box, "dpkg-deb --field levi_" LEVI_VERSION "_*.deb");
    expect_contains(control, "Maintainer: Packagers <all@example.org>\n");
    for (const char *const *name = WORDS("libc6 (>= ", "libcjson1", "libcurl4", "liboath0",
                                         "libqrencode4", "libmicrohttpd12", "ca-certificates");
         *name; name++)
        expect_contains(strstr(control, "Depends:"), *name);
    expect_same(shell(box, "dpkg-deb --contents *.deb | cut -d' ' -f1,2 | LC_ALL=C sort -u"),
                "-rw-r--r-- root/root\n-rwxr-xr-x root/root\ndrwxr-xr-x root/root\n");

    shell(box, "dpkg-deb --raw-extract *.deb root && cd root && md5sum -c DEBIAN/md5sums && "
               "test -f usr/share/zsh/vendor-completions/_levi && "
               "grep -q '^ExecStart=\"/usr/bin/levi\" serve' usr/lib/systemd/user/levi.service && "
               "gzip -t usr/share/man/man1/levi.1.gz usr/share/doc/levi/changelog.gz");
    expect_lacks(shell(box, "readelf --sections root/usr/bin/levi"), ".symtab");
    const char *notices = sandbox_read(box, "root/usr/share/doc/levi/copyright");
    expect_contains(notices, "MIT License");
    if (!strstr(control, "libsqlite3-0")) {
        expect_contains(strstr(control, "Built-Using:"), "sqlite3 (= ");
        expect_contains(notices, "includes code from sqlite3");
    }

    do_the_main_job(box, "root/usr");
}

Test(packaging, the_tarball_is_reproducible_and_needs_no_git)
{
    if (access(".git", F_OK) != 0)
        cr_skip_test("the tarball is made from a clone");
    AUTO_BOX struct sandbox *box = sandbox_open();
    make(box, "dist OUT=\"$HOME/one\"");
    sandbox_set(box, "TZ", "UTC-9");
    make(box, "dist OUT=\"$HOME/two\"");
    shell(box, "cmp one/*.tar.gz two/*.tar.gz && tar xf one/levi-" LEVI_VERSION ".tar.gz");
    /* The time in gzip's header is all that a quick second run could hide. */
    expect_same(shell(box, "od -An -j4 -N4 -tx1 one/*.tar.gz"), " 00 00 00 00\n");

    const char *plan = shell(box, "make -n -C levi-" LEVI_VERSION " install");
    expect_contains(plan, "cli/main.c");
    expect_lacks(plan, "git ");
}
