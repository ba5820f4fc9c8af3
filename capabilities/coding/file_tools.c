#include "capabilities/coding/file_tools.h"

#include <ctype.h>
#include <stdatomic.h>

#include "capabilities/coding/coding.h"
#include "capabilities/coding/undo_record.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/providers/secrets.h"
#include "core/store/errand.h"

/* What a call of write_file or edit_file would do. It outlives one that ends while it is at work.
 */
struct change {
    struct call *call; /* the loop's alone; NULL once it has ended */
    struct target target;
    char *old, *new; /* `old` is NULL for a whole file */
    long known;      /* as from target_known */
    bool by_agent;
    cJSON *keys;
    struct hold hold; /* what it would show; when it is made, the revision and guards agreed to */

    long stamp; /* of the file as found, or 0 */
    struct buf found;
    struct buf before, after; /* with keys masked, which is all that is shown or stored */
    struct buf unmasked;      /* `after` with them back, if there are any */
    bool same;                /* as it is already */

    struct edit edit;
    long wanted_stamp;
    atomic_bool parted; /* the worker has prepared it, or the call has ended */
    int at_work;        /* workers that have not reported back */
    bool ok;
    struct error err;
};

/* On the worker, since giving back megabytes takes time too. */
static void drop_texts(struct change *change)
{
    xreplace(&change->old, NULL);
    xreplace(&change->new, NULL);
    buf_free(&change->found);
    buf_free(&change->unmasked);
    buf_free(&change->before);
    buf_free(&change->after);
}

static void change_free(struct change *change)
{
    edit_forget(&change->edit);
    target_free(&change->target);
    cJSON_Delete(change->keys);
    hold_free(&change->hold);
    free(change);
}

static bool name_suits(const struct call *call, const struct place *place, struct error *err)
{
    const char *asked = json_text(call->arguments, "path");
    const char *name = filepath_name(asked);
    if (!*name || text_same(name, ".") || text_same(name, ".."))
        return fail(err, "path: must name a file; the folders above it are made as needed");
    /* A line end in a name could pass for a line of the hold. */
    for (const char *at = place->path; *at; at++)
        if (iscntrl((unsigned char)*at))
            return fail(err, "path: must have no control characters");
    return text_valid(place->path, strlen(place->path)) == strlen(place->path) ||
           fail(err, "path: it leads to a name that is not UTF-8");
}

/* Gathers all that is the loop's, for a worker to start on. NULL for a path that will not do. */
static struct change *change_for(struct call *call, struct error *err)
{
    struct change *change = xcalloc(1, sizeof *change);
    if (!target_find(&change->target, call, CONFINE_WRITE, err) ||
        !name_suits(call, &change->target.place, err)) {
        change_free(change);
        return NULL;
    }
    change->call = call;
    xreplace(&change->old, json_text(call->arguments, "old_string"));
    xreplace(&change->new, json_text(call->arguments, change->old ? "new_string" : "content"));
    change->keys = secrets_known();
    change->known = target_known(&change->target, call->caller);
    change->by_agent = caller_is_agent(call->caller);
    change->at_work++;
    return change;
}

/* Ends a worker's step. False if the call has gone meanwhile; the last step then frees it. */
static bool is_wanted(struct change *change)
{
    change->at_work--;
    if (change->call)
        return true;
    if (!change->at_work)
        change_free(change);
    return false;
}

static void let_go(void *context)
{
    struct change *change = context;
    change->call = NULL;
    if (!change->at_work)
        change_free(change);
}

/* Whether an edit matches, and where, tells of what is in the file. */
static unsigned guards_for(const struct change *change)
{
    return change->old && change->target.place.secret ? GUARD_SECRETS : 0;
}

static bool load(struct change *change, struct error *err)
{
    const struct place *place = &change->target.place;
    bool edits = change->old;
    if (!place->exists)
        return !edits || fail(err, "%s does not exist; write_file makes one", place->path);
    if (!place_read(place, PLACE_WRITE_LIMIT, &change->found, err))
        return false;
    if (strlen(buf_text(&change->found)) < change->found.length)
        return fail(err, "%s is a binary file, and only text can be changed", place->path);
    change->stamp = target_stamp(&change->found);
    if (change->known && change->known != change->stamp)
        return fail(err, "%s changed since you read it; read it again first", place->path);
    /* An edit's exact match shows that it knows what it replaces. */
    return change->known || edits || !change->by_agent ||
           fail(err, "%s exists, and you have not read it; read it first", place->path);
}

static bool has_keys(const struct change *change)
{
    return change->before.length != change->found.length;
}

/* The bytes to write. */
static const struct buf *wanted(const struct change *change)
{
    return has_keys(change) ? &change->unmasked : &change->after;
}

static bool adds_no_key(struct change *change, struct error *err)
{
    size_t length = change->after.length;
    secrets_scrub_with(change->keys, &change->after);
    return change->after.length == length ||
           fail(err, "a key may not be written to a file; name its variable instead");
}

static bool work_out(struct change *change, struct error *err)
{
    plain_mask(&change->before, buf_text(&change->found), change->keys);
    const char *before = buf_text(&change->before), *old = change->old, *new = change->new;
    bool ok = (!strstr(new, TEXT_NUL) || fail(err, "only text can be written, and NUL is not")) &&
              (old ? plain_edit(&change->after, before, old, new, err)
                   : plain_rewrite(&change->after, before, new, err)) &&
              adds_no_key(change, err) &&
              (!has_keys(change) || plain_unmask(&change->unmasked, buf_text(&change->found),
                                                 before, buf_text(&change->after), err)) &&
              (wanted(change)->length <= PLACE_WRITE_LIMIT ||
               fail(err, "it would be larger than the limit of %d MiB", PLACE_WRITE_LIMIT >> 20));
    change->same = ok && change->target.place.exists && text_same(before, buf_text(&change->after));
    return ok || fail_in(err, "%s", change->target.place.path);
}

static bool ends_a_line(const struct buf *text)
{
    return text->length && text->data[text->length - 1] == '\n';
}

static void show(struct hold *hold, const struct change *change)
{
    const struct place *place = &change->target.place;
    const char *before = buf_text(&change->before), *after = buf_text(&change->after);
    struct churn churn = plain_compare(&hold->diff, before, after);
    buf_format(&hold->summary, " (+%zu −%zu)", churn.added, churn.removed);
    if (place->exists && !(place->info.st_mode & S_IWUSR))
        buf_join(&hold->detail, " ", "It is marked read-only.");
    if (ends_a_line(&change->before) && *after && !ends_a_line(&change->after))
        buf_join(&hold->detail, " ", "Its last line loses its line end.");
}

static void weigh(void *context)
{
    struct change *change = context;
    const struct place *place = &change->target.place;
    bool loaded = load(change, &change->err), sound = loaded && work_out(change, &change->err);
    buf_format(&change->hold.summary, "%s %s", place->exists ? "change" : "create", place->path);
    change->hold.guards = guards_for(change);
    change->hold.revision = change->stamp;
    if (sound && !change->same)
        show(&change->hold, change);
    /* A refusal about a secret waits for the yes, too. */
    change->ok = sound || (loaded && change->hold.guards);
    drop_texts(change);
}

static void weighed(void *context)
{
    struct change *change = context;
    if (!is_wanted(change))
        return;
    struct call *call = change->call;
    call->hold = change->hold;
    change->hold = (struct hold){0};
    if (change->same)
        call->consequence = ROUTINE;
    call_weighed(call, change->ok ? NULL : change->err.text);
}

static bool weigh_change(struct call *call, struct error *err)
{
    struct change *change = change_for(call, err);
    if (!change)
        return false;
    call_defer(call, let_go, change);
    worker_run(weigh, weighed, change);
    return true;
}

/*
 * If the call ends before the file changes, whichever of it and the worker is last clears up. That
 * is always on an errand, which a process waits for before it ends.
 */
static void abandon(void *context)
{
    struct change *change = context;
    edit_abandon(&change->edit);
}

static void prepare(void *context)
{
    struct change *change = context;
    const struct hold *hold = &change->hold;
    struct error *err = &change->err;
    change->ok = load(change, err) &&
                 ((hold->revision == change->stamp && !(guards_for(change) & ~hold->guards)) ||
                  fail(err, "%s changed just now; try again", change->target.place.path)) &&
                 work_out(change, err) &&
                 (change->same || change->parted ||
                  edit_prepare(&change->edit, buf_text(&change->before), buf_text(&change->after),
                               buf_text(wanted(change)), err));
    change->wanted_stamp = target_stamp(wanted(change));
    drop_texts(change);
    if (!change->ok)
        abandon(change);
    if (atomic_exchange(&change->parted, true))
        abandon(change);
}

static void settle(void *context)
{
    struct change *change = context;
    edit_settle(&change->edit);
}

static void settled(void *context)
{
    struct change *change = context;
    if (is_wanted(change))
        call_finish(change->call, NULL);
}

/* The rename is on the loop, so that a cancel comes either before it or after. */
static void prepared(void *context)
{
    struct change *change = context;
    if (!is_wanted(change))
        return;
    struct call *call = change->call;
    const struct place *place = &change->target.place;
    json_set_text(call->result, "path", place->path);
    if (change->ok && change->same) {
        call_say(call, "It already had that content.");
        call_finish(call, NULL);
        return;
    }
    if (!change->ok || !edit_commit(&change->edit, &change->err)) {
        call_finish(call, change->err.text);
        return;
    }
    call->done = true;
    change->at_work++;
    if (change->known || !json_get(call->arguments, "old_string"))
        target_note(&change->target, call->caller, change->wanted_stamp);
    call_say(call, "%s %s: +%zu −%zu.", place->exists ? "Changed" : "Created", place->path,
             change->edit.churn.added, change->edit.churn.removed);
    errand_run(settle, settled, change);
}

static void abandoned(void *context)
{
    is_wanted(context);
}

static void release(void *context)
{
    struct change *change = context;
    if (!change->call->done) {
        edit_disown(&change->edit);
        if (atomic_exchange(&change->parted, true) && change->edit.row) {
            change->at_work++;
            errand_run(abandon, abandoned, change);
        }
    }
    let_go(change);
}

static bool make_change(struct call *call, struct error *err)
{
    struct change *change = change_for(call, err);
    if (!change)
        return false;
    change->hold = (struct hold){.revision = call->hold.revision, .guards = call->hold.guards};
    change->edit = edit_new(call->run, &change->target.root, &change->target.place);
    call_defer(call, release, change);
    errand_run(prepare, prepared, change);
    return true;
}

const struct toolset file_tools = {
    "seeds/tools/file",
    (const struct executor[]){{"read_file", file_tools_read, file_tools_weigh_read},
                              {"write_file", make_change, weigh_change, .allowance = "writes"},
                              {"edit_file", make_change, weigh_change, .allowance = "writes"},
                              {0}},
    .implied = coding_implied,
    .available = coding_available,
};
