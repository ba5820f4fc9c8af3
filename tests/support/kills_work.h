/* What the kinds of work share. kills_work.c lists them all. */
#pragma once

#include "tests/support/kills.h"

enum { PADDING = 6000, LARGE_PADDING = 600 << 10 };

#define LATEST "documents d JOIN revisions r ON document = id AND r.revision = d.revision"
#define ask_store(box, ...) sandbox_query(box, sandbox_format(box, __VA_ARGS__))
#define trust(box, yaml) expect_ok(levi_piped(box, yaml, "import", "--trust", "-"))

/* A word that no other attempt uses. */
const char *stamp(const struct attempt *attempt);
const char *long_reply(struct attempt *attempt);
/* How much of the reply the store holds, which must be its beginning. */
size_t stored_of(struct attempt *attempt, const char *reply);

typedef enum fate work_fn(struct attempt *attempt);
work_fn kills_acquire, kills_purge, kills_write, kills_undo, kills_config_save, kills_rehome;
work_fn kills_db_write, kills_served_turn, kills_firing, kills_hold_answer;
work_fn kills_large_turn, kills_long_call, kills_key_making, kills_key_revoking;
