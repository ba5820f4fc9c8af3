#include "capabilities/coding/file_tools.h"

#include <ctype.h>

#include "capabilities/coding/coding.h"
#include "capabilities/coding/undo_record.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/providers/secrets.h"
#include "core/store/errand.h"

/* What a call of write_file or edit_file would do. */
struct change {
    struct call *call; /* NULL once it has ended */
    struct target target;
    long known; /* as from target_known */
    bool by_agent;
    cJSON *keys;

    long stamp; /* of the file as found, or 0 */
    struct buf found;
    struct buf before, after; /* with keys masked, which is all that is shown or stored */
    struct buf unmasked;      /* `after` with them back, if there are any */

    struct edit edit;
    long wanted_stamp;
    bool at_work, ok;
    struct error err;
};

static void change_free(struct change *change)
{
    target_free(&change->target);
    cJSON_Delete(change->keys);
    buf_free(&change->found);
    buf_free(&change->unmasked);
    buf_free(&change->before);
    buf_free(&change->after);
}

static bool is_edit(const struct call *call)
{
    return json_get(call->arguments, "old_string");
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

/* Gathers all that is the loop's, so that load and work_out may run on a worker. */
static bool find(struct change *change, struct call *call, struct error *err)
{
    if (!target_find(&change->target, call, CONFINE_WRITE, err) ||
        !name_suits(call, &change->target.place, err))
        return false;
    change->call = call;
    change->keys = secrets_known();
    change->known = target_known(&change->target, call->caller);
    change->by_agent = caller_is_agent(call->caller);
    return true;
}

/* Whether an edit matches, and where, tells of what is in the file. */
static unsigned guards_for(const struct change *change)
{
    return is_edit(change->call) && change->target.place.secret ? GUARD_SECRETS : 0;
}

static bool load(struct change *change, struct error *err)
{
    const struct place *place = &change->target.place;
    bool edits = is_edit(change->call);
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
    const cJSON *arguments = change->call->arguments;
    plain_mask(&change->before, buf_text(&change->found), change->keys);
    const char *before = buf_text(&change->before), *old = json_text(arguments, "old_string");
    const char *new = json_text(arguments, old ? "new_string" : "content");
    bool ok = (!strstr(new, TEXT_NUL) || fail(err, "only text can be written, and NUL is not")) &&
              (old ? plain_edit(&change->after, before, old, new, err)
                   : plain_rewrite(&change->after, before, new, err)) &&
              adds_no_key(change, err) &&
              (!has_keys(change) || plain_unmask(&change->unmasked, buf_text(&change->found),
                                                 before, buf_text(&change->after), err)) &&
              (wanted(change)->length <= PLACE_WRITE_LIMIT ||
               fail(err, "it would be larger than the limit of %d MiB", PLACE_WRITE_LIMIT >> 20));
    return ok || fail_in(err, "%s", change->target.place.path);
}

static bool changes_nothing(const struct change *change)
{
    return change->target.place.exists &&
           text_same(buf_text(&change->before), buf_text(&change->after));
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

static bool weigh_change(struct call *call, struct error *err)
{
    __attribute__((cleanup(change_free))) struct change change = {0};
    if (!find(&change, call, err) || !load(&change, err))
        return false;
    bool sound = work_out(&change, err);
    const struct place *place = &change.target.place;
    buf_format(&call->hold.summary, "%s %s", place->exists ? "change" : "create", place->path);
    call->hold.guards |= guards_for(&change);
    call->hold.revision = change.stamp;
    if (sound && changes_nothing(&change))
        call->consequence = ROUTINE;
    else if (sound)
        show(&call->hold, &change);
    /* A refusal about a secret waits for the yes, too. */
    return sound || guards_for(&change);
}

static void prepare(void *context)
{
    struct change *change = context;
    const struct hold *hold = &change->call->hold;
    struct error *err = &change->err;
    change->ok = load(change, err) &&
                 ((hold->revision == change->stamp && !(guards_for(change) & ~hold->guards)) ||
                  fail(err, "%s changed just now; try again", change->target.place.path)) &&
                 work_out(change, err) &&
                 (changes_nothing(change) ||
                  edit_prepare(&change->edit, buf_text(&change->before), buf_text(&change->after),
                               buf_text(wanted(change)), err));
    change->wanted_stamp = target_stamp(wanted(change));
}

static void settle(void *context)
{
    struct change *change = context;
    edit_settle(&change->edit);
}

/* Ends a worker's step. False if the call has gone meanwhile, and with it now the change. */
static bool is_wanted(struct change *change)
{
    change->at_work = false;
    if (change->call)
        return true;
    change_free(change);
    free(change);
    return false;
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
    if (change->ok && changes_nothing(change)) {
        call_say(call, "It already had that content.");
        call_finish(call, NULL);
        return;
    }
    if (!change->ok || !edit_commit(&change->edit, &change->err)) {
        call_finish(call, change->err.text);
        return;
    }
    call->done = change->at_work = true;
    if (change->known || !is_edit(call))
        target_note(&change->target, call->caller, change->wanted_stamp);
    call_say(call, "%s %s: +%zu −%zu.", place->exists ? "Changed" : "Created", place->path,
             change->edit.churn.added, change->edit.churn.removed);
    errand_run(settle, settled, change);
}

/* A cancel waits for the worker, or a process that then ends would leave the spare file behind. */
static void release(void *context)
{
    struct change *change = context;
    if (change->at_work)
        errand_wait();
    if (!change->call->done)
        edit_abandon(&change->edit);
    change->call = NULL;
    if (!change->at_work)
        is_wanted(change);
}

static bool make_change(struct call *call, struct error *err)
{
    struct change *change = xcalloc(1, sizeof *change);
    if (!find(change, call, err))
        return is_wanted(change);
    change->edit = (struct edit){call->run, &change->target.root, &change->target.place};
    change->at_work = true;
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
