/* A disk that really fills, and a folder that passes for a network filesystem. Linux only. */
#include "tests/support/faults.h"

/*
 * Mounts a small tmpfs on LEVI_HOME, in namespaces that a sleeping process holds open. Within
 * them `levi` sees it, and so does a line that starts with `inside`.
 */
static struct sandbox *small_disk(void)
{
    struct sandbox *box = sandbox_open();
    const char *line = "mkdir $LEVI_HOME; mount -t tmpfs -o size=2m,mode=700 none $LEVI_HOME;"
                       "echo $$ >holder; echo mounted; exec sleep 600";
    struct program *holder =
        program_start(box, NULL, "/usr/bin/unshare", WORDS("-Urm", "sh", "-ec", line));
    expect_output(holder, "mounted");
    sandbox_script(
        box, "inside",
        "exec nsenter -t $(cat $HOME/holder) -U -m --preserve-credentials --wd=$HOME \"$@\"");
    box->levi =
        sandbox_script(box, "levi", sandbox_format(box, "exec ./inside '%s' \"$@\"", box->levi));
    save_prompt(box, "ada", "Saved.");
    return box;
}

#define fill(box) shell_ok(box, "./inside sh -c '! cat /dev/zero >>$LEVI_HOME/filler'")
#define make_room(box) shell_ok(box, "./inside rm $LEVI_HOME/filler")

Test(disks, a_full_one_refuses_the_save_and_keeps_the_draft)
{
    for (const char *const *first = WORDS(":", "rm levi.db-shm", ": >shared; levi diff"); *first;
         first++) {
        AUTO_BOX struct sandbox *box = small_disk();
        draft_prompt(box, "ada", "Drafted.");
        shell_ok(box, "./inside sh -c 'cd $LEVI_HOME; %s'", *first);
        fill(box);

        expect_failure(save_called(box, "ada"), 1, "the disk is full");
        /* Closing the store may have freed the WAL's room. */
        fill(box);
        expect_failure(levi_piped(box, "{type: map, name: m}", "import", "-"), 1,
                       "the disk is full");
        expect_same(saved_prompt(box, "ada"), "Saved.\n");
        expect_contains(levi_ok(box, "diff"), "Drafted.");
        levi_ok(box, "backup", "elsewhere.db");
        expect_failure(levi(box, "restore", "elsewhere.db"), 1, "the disk is full");

        make_room(box);
        expect_ok(save_called(box, "ada"));
        expect_same(saved_prompt(box, "ada"), "Drafted.\n");
        expect_contains(levi(box, "doctor")->out, "ok    store");
    }
}

Test(disks, the_hud_saves_once_there_is_room)
{
    for (int full_at_start = 0; full_at_start < 2; full_at_start++) {
        AUTO_BOX struct sandbox *box = small_disk();
        if (full_at_start)
            fill(box);
        AUTO_HUD struct hud *hud = hud_on(box, "ada");
        fill(box);

        append_to_prompt(hud, " Rhyme.");
        press(hud, "ctrl+s");
        expect_wrapped(hud, "the disk is full");
        expect_text(hud, "1 draft");

        make_room(box);
        press(hud, "ctrl+s");
        expect_text(hud, "Saved persona");
        expect_same(saved_prompt(box, "ada"), "Saved. Rhyme.\n");
    }
}

Test(disks, one_mounted_read_only_can_be_read)
{
    AUTO_BOX struct sandbox *box = small_disk();
    draft_prompt(box, "ada", "Drafted.");
    shell_ok(box, "./inside mount -o remount,ro,bind $LEVI_HOME");

    expect_contains(levi_ok(box, "diff"), "Drafted.");
    expect_failure(save_called(box, "ada"), 1, "the filesystem is read-only");
}

/* Makes a process a client of NFS called $HOST, that has no sockets, and maybe no one's locks. */
static const char client[] =
    "#define _GNU_SOURCE\n"
    "#include <errno.h>\n#include <fcntl.h>\n#include <stdarg.h>\n#include <stdio.h>\n"
    "#include <stdlib.h>\n#include <sys/syscall.h>\n#include <sys/vfs.h>\n#include <unistd.h>\n"
    "int fstatfs(int fd, struct statfs *info) { info->f_type = 0x6969; return 0; }\n"
    "int gethostname(char *name, size_t n) { return !snprintf(name, n, \"%s\", getenv(\"HOST\")); "
    "}\n"
    "int bind(int fd, const void *address, unsigned size) { errno = EOPNOTSUPP; return -1; }\n"
    "int fcntl(int fd, int command, ...) {\n"
    "    va_list args; va_start(args, command); struct flock *lock = va_arg(args, void *);\n"
    "    if (command == F_GETLK && getenv(\"NOLOCK\")) { lock->l_type = F_UNLCK; return 0; }\n"
    "    return syscall(SYS_fcntl, fd, command, lock);\n"
    "}\n";

/* NULL is the host that exports the folder. */
static void log_in(struct sandbox *box, const char *host)
{
    if (!sandbox_read(box, "client.so"))
        shell_ok(box, "cc -shared -fPIC -o client.so %s", sandbox_write(box, "client.c", client));
    sandbox_set(box, "LD_PRELOAD", host ? sandbox_format(box, "%s/client.so", box->home) : NULL);
    sandbox_set(box, "HOST", host);
}

Test(network, a_first_start_makes_no_wal)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    log_in(box, "one");

    draft_prompt(box, "guide", "Drafted.");

    expect_same(shell_ok(box, "ls $LEVI_HOME"), "levi.db\nlevi.db-journal\nrun\nshared\n");
}

Test(network, the_exporting_host_follows_its_clients)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    draft_prompt(box, "guide", "Only in the WAL.");
    log_in(box, "one");
    expect_ok(save_called(box, "guide"));

    log_in(box, NULL);
    save_prompt(box, "ada", "Saved.");

    expect_contains(saved_prompt(box, "guide"), "Only in the WAL.");
    expect_rows(box, "PRAGMA journal_mode", "delete");
}

Test(network, a_client_does_not_join_a_wal_that_is_in_use)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_on(box, "guide");
    log_in(box, "one");

    expect_failure(levi(box, "list", "maps"), 1, "close every levi that has it open");

    hud_close(&hud);
    expect_contains(levi_ok(box, "list", "maps"), "incident");
}

Test(network, two_hosts_keep_their_own_drafts_and_see_each_others_saves)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    log_in(box, "one");
    save_prompt(box, "ada", "Saved.");
    AUTO_HUD struct hud *one = hud_on(box, "ada");
    append_to_prompt(one, " Rhyme.");
    expect_entries(box, "Rhyme.", 1);

    log_in(box, "two");
    AUTO_HUD struct hud *two = hud_on(box, "ada");
    expect_text(two, "Saved.");
    expect_no_text(two, "Rhyme.");

    press(one, "ctrl+s");
    expect_text(two, "Saved. Rhyme.");
}

Test(network, two_hosts_that_share_no_locks_do_not_write_at_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "NOLOCK", "1");
    log_in(box, "one");
    save_prompt(box, "ada", "Saved.");
    AUTO_HUD struct hud *one = hud_on(box, "ada");
    append_to_prompt(one, " Rhyme.");
    expect_entries(box, "Rhyme.", 1);

    log_in(box, "two");
    expect_contains(levi_ok(box, "diff"), "an open HUD");
    expect_failure(levi_piped(box, "{type: map, name: m}", "import", "-"), 1, "open on one");

    hud_hang_up(one);
    hud_wait(one);
    AUTO_HUD struct hud *two = hud_on(box, "ada");
    expect_text(two, "Saved. Rhyme.");
    press(two, "ctrl+s");
    expect_text(two, "Saved persona");
}
