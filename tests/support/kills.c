#include "tests/support/kills.h"

#include <signal.h>
#include <time.h>

#include "core/base/file.h"
#include "core/loop/loop.h"
#include "tests/support/dice.h"

enum { ATTEMPTS_PER_BOX = 25, SPARE_ATTEMPTS = 200 };

static void bide(const struct attempt *attempt)
{
    nanosleep(&(struct timespec){attempt->delay_us / 1000000, attempt->delay_us % 1000000 * 1000},
              NULL);
}

static bool is_torn(struct sandbox *box)
{
    enum { HEADER = 32, FRAME_HEADER = 24, PAGE_SIZE_AT = 10, COMMIT_AT = 4 };
    AUTO_BUF struct buf journal = {0};
    AUTO_BUF struct buf wal = {0};
    file_read(sandbox_format(box, "%s/levi.db-journal", box->levi_home), SIZE_MAX, &journal, NULL);
    file_read(sandbox_format(box, "%s/levi.db-wal", box->levi_home), SIZE_MAX, &wal, NULL);
    if (wal.length <= HEADER)
        return journal.length;
    size_t frame = FRAME_HEADER + (size_t)(unsigned char)wal.data[PAGE_SIZE_AT] * 256;
    return (wal.length - HEADER) % frame ||
           memcmp(wal.data + wal.length - frame + COMMIT_AT, "\0\0\0", 4) == 0;
}

static void inspect(struct attempt *attempt)
{
    static const char *const never[] = {
        "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'",
        "PRAGMA foreign_key_check",
        "SELECT name FROM documents WHERE revision IS NOT"
        " (SELECT max(revision) FROM revisions WHERE document = id)",
        "SELECT name FROM documents JOIN revisions r ON document = id"
        " AND r.revision = documents.revision WHERE name != json_extract(body, '$.name')",
        "SELECT kind, name FROM refs WHERE kind IN ('map', 'toolbank')"
        " EXCEPT SELECT type, name FROM documents",
        "SELECT key FROM journal WHERE NOT json_valid(data)",
        "SELECT id FROM conversations WHERE head NOT IN (SELECT id FROM messages)",
    };
    attempt->ended_at = loop_wall();
    attempt->torn = is_torn(attempt->box);
    /* First, so that it is levi that recovers the store, and not this test. */
    if (attempt->new_home && strstr(levi(attempt->box, "list", "personas")->err, "has moved to")) {
        attempt->box->levi_home = attempt->new_home;
        sandbox_set(attempt->box, "LEVI_HOME", attempt->new_home);
    }
    expect_contains(levi_ok(attempt->box, "list", "personas"), "guide");
    for (size_t i = 0; i < COUNT(never); i++) {
        const char *rows = sandbox_query(attempt->box, never[i]);
        if (*rows)
            check_fail("%s\ngave\n%s", never[i], rows);
    }
}

/* A kill that came after the end is no kill. */
static bool missed;

bool kill_program(struct attempt *attempt, struct program *program)
{
    bide(attempt);
    program_signal(program, SIGKILL);
    missed = program_wait(program)->status != 128 + SIGKILL;
    if (missed)
        expect_ok(program);
    inspect(attempt);
    return missed;
}

void kill_hud(struct attempt *attempt, struct hud *hud)
{
    bide(attempt);
    hud_signal(hud, SIGKILL);
    expect_exit(hud, 128 + SIGKILL);
    missed = false;
    inspect(attempt);
}

enum fate kills_fate(bool stored, bool acknowledged)
{
    if (acknowledged && !stored)
        check_fail("work that was acknowledged is not in the store");
    return acknowledged ? FATE_ACKNOWLEDGED : stored ? FATE_STORED : FATE_UNDONE;
}

static void move_house(struct attempt *attempt, bool shared)
{
    sandbox_close(&attempt->box);
    *attempt = (struct attempt){sandbox_open()};
    if (shared)
        shell_ok(attempt->box, "mkdir $LEVI_HOME; : >$LEVI_HOME/shared");
}

/* Mostly close to the commit, and otherwise anywhere up to twice as late. */
static long moment(struct dice *dice, double commit_us)
{
    size_t percent = dice_roll(dice, 4) ? 85 + dice_roll(dice, 31) : dice_roll(dice, 201);
    return (long)(commit_us * (double)percent / 100);
}

struct toll kills_run(const struct work *work, int kills)
{
    struct dice dice = {text_hash(work->name, strlen(work->name))};
    struct toll toll = {0};
    struct attempt attempt = {0};
    double commit_us = (double)work->commit_us;
    for (int made = 0; toll.kills < kills || !toll.early || toll.early == toll.kills;
         made++, attempt.number++) {
        if (made > 4 * kills + SPARE_ATTEMPTS)
            check_fail("the kills keep missing %s", work->name);
        if (made % ATTEMPTS_PER_BOX == 0)
            move_house(&attempt, made / ATTEMPTS_PER_BOX % 2);
        attempt.delay_us = moment(&dice, commit_us);
        enum fate fate = work->attempt(&attempt);
        toll.kills += !missed;
        toll.fates[fate] += !missed;
        toll.early += fate == FATE_UNDONE && !attempt.torn;
        toll.torn += attempt.torn;
        /* The guess follows the commit, however fast the machine is. */
        double step = 1.08 + 1.0 / (2 + made);
        commit_us *= fate == FATE_UNDONE ? step : 1 / step;
    }
    sandbox_close(&attempt.box);
    return toll;
}
