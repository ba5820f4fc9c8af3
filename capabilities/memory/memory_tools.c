#include "capabilities/memory/memory_tools.h"

#include "core/base/text.h"
#include "core/providers/secrets.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/sweep.h"

enum { SHOWN_BYTES = 240 };

/* An `acquire`. A long text is got ready by way of the backlog, so that versions keep their order.
 */
struct keeping {
    char *key, *text, *words;
    cJSON *keys;
    bool has_key;
    int owners; /* the call, and the backlog */
};

static void let_go(void *context)
{
    struct keeping *keeping = context;
    if (--keeping->owners)
        return;
    free(keeping->key);
    free(keeping->text);
    free(keeping->words);
    cJSON_Delete(keeping->keys);
    free(keeping);
}

static void get_ready(void *context)
{
    struct keeping *keeping = context;
    AUTO_FREE char *both = xformat("%s\n%s", keeping->key, keeping->text);
    AUTO_BUF struct buf scrubbed = {0};
    buf_put(&scrubbed, both);
    secrets_scrub_with(keeping->keys, &scrubbed);
    keeping->has_key = !text_same(scrubbed.data, both);
    keeping->words = text_folded(both);
}

static bool add_version(struct call *call, const struct keeping *keeping, struct error *err)
{
    struct memo record;
    if (!memo_of(call, &record, err))
        return false;
    if (record.sealed)
        return fail(err, "record \"%s\" is sealed; acquire the text under another key", record.key);
    /* Discarding its draft would leave records that nothing names. */
    if (record.space.persona && !record.space.persona->revision)
        return fail(err, "persona \"%s\" has no memory until it is first saved",
                    record.space.persona->name);
    memo_add(&record, keeping->text, keeping->words, call);
    json_set_text(call->result, "key", record.key);
    json_set_number(call->result, "version", (double)record.version);
    return call_say(call, "Kept as version %ld of \"%s\".", record.version, record.key);
}

static bool keep(struct call *call, const struct keeping *keeping, struct error *err)
{
    if (keeping->has_key)
        return fail(err, "it holds the value of an API key, which is never kept");
    db_begin(DB_DURABLE);
    return db_end(add_version(call, keeping, err), err);
}

static void keep_in_turn(void *context)
{
    struct call *call = context;
    struct error err;
    if (!backlog_wait(keep_in_turn, call))
        call_finish(call, keep(call, call->state, &err) ? NULL : err.text);
}

static bool acquire(struct call *call, struct error *err)
{
    const char *key = json_text(call->arguments, "key"), *text = json_text(call->arguments, "text");
    if (strlen(text) > MEMO_TEXT_BYTES)
        return fail(err, "the text is larger than the limit of %d MiB; split it between keys",
                    MEMO_TEXT_BYTES >> 20);
    if (text_blank(text))
        return fail(err, "the text is blank");
    struct keeping *keeping = xmalloc(sizeof *keeping);
    *keeping = (struct keeping){xstrdup(key), xstrdup(text), .keys = secrets_known(), .owners = 2};
    backlog_post(get_ready, let_go, keeping, strlen(text));
    if (backlog_wait(keep_in_turn, call)) {
        call_defer(call, let_go, keeping);
        return true;
    }
    bool kept = keep(call, keeping, err);
    let_go(keeping);
    return kept;
}

/* The latest version's id ties the yes to it, and so to all before it. */
static void show(struct call *call, const struct memo *record, const char *verb,
                 const char *warning)
{
    AUTO_JSON cJSON *latest = memo_describe(record->id);
    const char *text = json_text_or(latest, "text", "");
    size_t shown = text_fit(text, SHOWN_BYTES);
    call->hold.revision = (long)record->id;
    buf_format(&call->hold.summary, "%s record \"%s\" in the memory of %s", verb, record->key,
               record->space.name);
    buf_format(&call->hold.detail, "%s\nIt has %ld version%s. The latest, from %.10s:\n%.*s%s",
               warning, record->version, plural((size_t)record->version),
               json_text_or(latest, "time", ""), (int)shown, text, text[shown] ? "…" : "");
}

static bool weigh_seal(struct call *call, struct error *err)
{
    struct memo record;
    if (!memo_of(call, &record, err) || !memo_exists(&record, err))
        return false;
    if (record.sealed)
        return fail(err, "record \"%s\" is already sealed", record.key);
    show(call, &record, "seal",
         "It can never be unsealed, and erasing it will take an authenticator's code.");
    return true;
}

static bool seal(struct call *call, struct error *err)
{
    struct memo record;
    if (!memo_as_held(call, &record, err))
        return false;
    db_begin(DB_DURABLE);
    bool same = memo_unchanged(&record, err);
    if (same)
        memo_seal(&record);
    return db_end(same, err) &&
           call_say(call, "Sealed \"%s\" at version %ld.", record.key, record.version);
}

#define FOR_GOOD                                                                                   \
    "It goes for good, here and wherever a conversation has it, as does the undo of a file with "  \
    "it."

static bool weigh_purge(struct call *call, struct error *err)
{
    struct memo record;
    if (!memo_of(call, &record, err))
        return false;
    if (!record.id && sweep_is_owed() && memo_was_purged(&record, NULL)) {
        buf_format(&call->hold.summary, "finish the purge of record \"%s\"", record.key);
        return true;
    }
    if (!memo_exists(&record, err))
        return false;
    if (record.sealed)
        return fail(err,
                    "record \"%s\" is sealed; only erase-record removes it, with the operator's "
                    "authenticator code",
                    record.key);
    show(call, &record, "purge", FOR_GOOD);
    return true;
}

static bool weigh_erase(struct call *call, struct error *err)
{
    struct memo record;
    if (!memo_of(call, &record, err) || !memo_exists(&record, err))
        return false;
    if (!record.sealed)
        return fail(err, "record \"%s\" is not sealed; purge-memory removes it", record.key);
    show(call, &record, "erase the sealed", FOR_GOOD);
    return true;
}

const struct toolset memory_tools = {
    "seeds/tools/memory",
    (const struct executor[]){
        {"acquire", acquire, .ordered = true},
        {"recall", recall_run},
        {"purge-memory", purge_run, weigh_purge},
        {"seal-record", seal, weigh_seal},
        {"erase-record", purge_run, weigh_erase},
        {0},
    },
};
