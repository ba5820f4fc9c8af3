/* Messages that name a key, as the user has it. */
#include "tui/shell/commands.h"

struct worded {
    const char *text;
    char *words;
};

struct search {
    const char *id;
    size_t length;
    bool brief, found;
    struct buf *out;
};

static void (*each_command)(command_visit_fn *visit, void *context);
static VEC(struct worded) cache;

void keys_come_from(void (*each)(command_visit_fn *visit, void *context))
{
    each_command = each;
}

static void name_if_sought(void *context, const char *group, const struct command *command)
{
    struct search *search = context;
    if (search->found || strncmp(command->id, search->id, search->length) != 0 ||
        command->id[search->length])
        return;
    search->found = true;
    int key = command_shown_keys(command).at[0];
    if (!key)
        buf_format(search->out, "\"%s\" (no key)", command->title);
    else if (search->brief)
        key_label(search->out, key);
    else
        key_title(search->out, key);
}

const char *keys_in(const char *text)
{
    VEC_EACH (worded, cache)
        if (worded->text == text)
            return worded->words;
    struct buf out = {0};
    const char *at = text;
    for (const char *open, *close; (open = strchr(at, '{')) && (close = strchr(open, '}'));
         at = close + 1) {
        buf_add(&out, at, (size_t)(open - at));
        const char *id = open + 1 + (open[1] == '^');
        struct search search = {id, (size_t)(close - id), open[1] == '^', .out = &out};
        if (each_command)
            each_command(name_if_sought, &search);
        if (!search.found)
            buf_add(&out, open, (size_t)(close + 1 - open));
    }
    buf_put(&out, at);
    VEC_PUSH(cache, (struct worded){text, buf_take(&out)});
    return VEC_LAST(cache).words;
}

void command_label(struct buf *out, const struct command *command)
{
    int key = command_shown_keys(command).at[0];
    if (key)
        key_label(out, key);
}
