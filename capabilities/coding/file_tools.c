#include "capabilities/coding/file_tools.h"

#include <ctype.h>

#include "capabilities/coding/coding.h"
#include "capabilities/coding/undo_record.h"
#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/projects/plain.h"

/* What a call of write_file or edit_file would do. */
struct change {
    struct target target;
    struct buf before, after;
    bool informed; /* its caller knows the whole of what comes after */
    unsigned guards;
};

static void change_free(struct change *change)
{
    target_free(&change->target);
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
    const char *name = strrchr(asked, '/') ? strrchr(asked, '/') + 1 : asked;
    if (!*name || text_same(name, ".") || text_same(name, ".."))
        return fail(err, "path: must name a file; the folders above it are made as needed");
    /* A line end in a name could pass for a line of the hold. */
    for (const char *at = place->path; *at; at++)
        if (iscntrl((unsigned char)*at))
            return fail(err, "path: must have no control characters");
    return text_valid(place->path, strlen(place->path)) == strlen(place->path) ||
           fail(err, "path: it leads to a name that is not UTF-8");
}

static bool load(struct change *change, const struct call *call, struct error *err)
{
    const struct place *place = &change->target.place;
    if (!target_find(&change->target, call, CONFINE_WRITE, err) || !name_suits(call, place, err))
        return false;
    change->informed = !is_edit(call);
    if (!place->exists)
        return !is_edit(call) || fail(err, "%s does not exist; write_file makes one", place->path);
    if (!place_read(place, PLACE_WRITE_LIMIT, &change->before, err))
        return false;
    if (strlen(buf_text(&change->before)) < change->before.length)
        return fail(err, "%s is a binary file, and only text can be changed", place->path);
    long known = target_known(&change->target, call->caller);
    if (known && known != target_stamp(&change->before))
        return fail(err, "%s changed since you read it; read it again first", place->path);
    /* An edit's exact match shows that it knows what it replaces. */
    if (!known && !is_edit(call) && caller_is_agent(call->caller))
        return fail(err, "%s exists, and you have not read it; read it first", place->path);
    change->informed = change->informed || known;
    /* Whether an edit matches, and where, tells of what is in the file. */
    change->guards = is_edit(call) && place->secret ? GUARD_SECRETS : 0;
    return true;
}

/* Undo would have to store the key. This also keeps "[key]" from being written over one. */
static bool has_no_key(const char *text, struct error *err)
{
    return !plain_keys(text) ||
           fail(err, "it holds a provider's key, which you see as [key] and undo may not store; "
                     "ask the operator to make this change");
}

static bool work_out(struct change *change, const struct call *call, struct error *err)
{
    const char *before = buf_text(&change->before), *old = json_text(call->arguments, "old_string");
    const char *new = json_text(call->arguments, old ? "new_string" : "content");
    bool ok = has_no_key(before, err) &&
              (!strstr(new, TEXT_NUL) || fail(err, "only text can be written, and NUL is not")) &&
              (old ? plain_edit(&change->after, before, old, new, err)
                   : plain_rewrite(&change->after, before, new, err)) &&
              (change->after.length <= PLACE_WRITE_LIMIT ||
               fail(err, "it would be larger than the limit of %d MiB", PLACE_WRITE_LIMIT >> 20)) &&
              has_no_key(buf_text(&change->after), err);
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
    struct churn churn = undo_compare(&hold->diff, before, after);
    buf_format(&hold->summary, " (+%zu −%zu)", churn.added, churn.removed);
    if (place->exists && !(place->info.st_mode & S_IWUSR))
        buf_join(&hold->detail, " ", "It is marked read-only.");
    if (ends_a_line(&change->before) && *after && !ends_a_line(&change->after))
        buf_join(&hold->detail, " ", "Its last line loses its line end.");
}

static bool weigh_change(struct call *call, struct error *err)
{
    __attribute__((cleanup(change_free))) struct change change = {0};
    if (!load(&change, call, err))
        return false;
    bool sound = work_out(&change, call, err);
    const struct place *place = &change.target.place;
    buf_format(&call->hold.summary, "%s %s", place->exists ? "change" : "create", place->path);
    call->hold.guards |= change.guards;
    call->hold.revision = place->exists ? target_stamp(&change.before) : 0;
    if (sound && changes_nothing(&change))
        call->consequence = ROUTINE;
    else if (sound)
        show(&call->hold, &change);
    /* A refusal about a secret waits for the yes, too. */
    return sound || change.guards;
}

static bool make_change(struct call *call, struct error *err)
{
    __attribute__((cleanup(change_free))) struct change change = {0};
    const struct place *place = &change.target.place;
    if (!load(&change, call, err))
        return false;
    if (call->hold.revision != (place->exists ? target_stamp(&change.before) : 0) ||
        change.guards & ~call->hold.guards)
        return fail(err, "%s changed just now; try again", place->path);
    if (!work_out(&change, call, err))
        return false;
    json_set_text(call->result, "path", place->path);
    if (changes_nothing(&change))
        return call_say(call, "It already had that content.");
    struct churn churn;
    if (!undo_write(call->run, &change.target.root, place, buf_text(&change.before),
                    buf_text(&change.after), &churn, err))
        return false;
    call->done = true;
    if (change.informed)
        target_note(&change.target, call->caller, target_stamp(&change.after));
    return call_say(call, "%s %s: +%zu −%zu.", place->exists ? "Changed" : "Created", place->path,
                    churn.added, churn.removed);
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
