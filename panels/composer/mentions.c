#include "panels/composer/mentions.h"

#include <unistd.h>

#include "core/chat/attach.h"
#include "core/projects/project.h"
#include "panels/composer/chat.h"

#define PUNCTUATION ".,;:!?)\"'"
enum { LONGEST_WORD = 4096, MOST_INERT = 16 };

/* Where each `@` that attaches is in `seen`, which is the input as it last was. */
static VEC(size_t) typed;
static struct buf seen;

static bool parts_words(const char *text, size_t at)
{
    return strchr(" \t\n", text[at]) && !(text[at] == ' ' && at && text[at - 1] == '\\');
}

static size_t word_length(const char *word)
{
    size_t length = 0;
    while (length < LONGEST_WORD && !parts_words(word, length))
        length++;
    return length;
}

ssize_t mention_at_cursor(const struct editor *input)
{
    const char *text = editor_text(input);
    size_t start = input->cursor;
    while (start && input->cursor - start < LONGEST_WORD && !parts_words(text, start - 1))
        start--;
    start += text[start] == '(';
    return text[start] == '@' && start < input->cursor ? (ssize_t)start : -1;
}

static bool was_typed(size_t at)
{
    VEC_EACH (known, typed)
        if (*known == at)
            return true;
    return false;
}

void mentions_forget(void)
{
    VEC_FREE(typed);
    buf_free(&seen);
}

/* The end is matched first: an `@` that moves with it keeps its own word. */
void mentions_follow(const struct editor *input)
{
    if (!typed.count)
        return;
    const char *text = editor_text(input);
    size_t start = 0, old_end = seen.length, new_end = input->text.length;
    for (; old_end && new_end && seen.data[old_end - 1] == text[new_end - 1]; old_end--)
        new_end--;
    while (start < MIN(old_end, new_end) && seen.data[start] == text[start])
        start++;
    for (size_t i = typed.count; i--;) {
        if (typed.at[i] >= old_end)
            typed.at[i] = typed.at[i] - old_end + new_end;
        else if (typed.at[i] >= start)
            VEC_REMOVE(typed, i);
    }
    buf_splice(&seen, start, old_end - start, text + start, new_end - start);
}

void mention_note(const struct editor *input, size_t at)
{
    mentions_follow(input);
    buf_cut(&seen, 0);
    buf_put(&seen, editor_text(input));
    if (!was_typed(at))
        VEC_PUSH(typed, at);
}

void mention_put_path(struct buf *out, const char *path)
{
    for (const char *c = path; *c; c++)
        buf_format(out, "%s%c", *c == ' ' ? "\\" : "", *c);
}

char *mention_path(const char *word, size_t length)
{
    struct buf path = {0};
    for (size_t i = 1; i < length; i++)
        if (word[i] != '\\' || word[i + 1] != ' ')
            buf_char(&path, word[i]);
    return buf_take(&path);
}

char *mention_locate(const char *path)
{
    const struct chat *chat = chat_current();
    AUTO_FREE char *expanded = attach_expand(path);
    AUTO_FREE char *folder =
        chat && *expanded != '/' ? project_folder(chat->agent.view, NULL) : NULL;
    return folder ? xformat("%s/%s", folder, expanded) : xstrdup(expanded);
}

static bool exists(const char *path)
{
    AUTO_FREE char *located = mention_locate(path);
    return access(located, F_OK) == 0;
}

static const struct part *attachment(const struct message *message, const char *name)
{
    for (size_t i = 0; message && i < message->parts.count; i++)
        if (text_same(message->parts.at[i].name, name))
            return &message->parts.at[i];
    return NULL;
}

/* The first `@` from `at` on that starts a word, or NULL. */
static const char *next_mention(const char *text, const char *at)
{
    for (; (at = strchr(at, '@')); at++)
        if ((at == text || strchr(" \t\n(", at[-1])) && !parts_words(at, 1))
            return at;
    return NULL;
}

/* A sentence's punctuation may follow a path. */
static char *path_at(const char *word, const struct message *earlier)
{
    char *path = mention_path(word, word_length(word));
    for (size_t end = strlen(path); end > 1 && strchr(PUNCTUATION, path[end - 1]) &&
                                    !attachment(earlier, path) && !exists(path);)
        path[--end] = '\0';
    return path;
}

static cJSON *find_paths(const char *text, const struct message *earlier)
{
    cJSON *paths = json_array();
    for (const char *at = text; (at = next_mention(text, at)); at++) {
        AUTO_FREE char *path = was_typed((size_t)(at - text)) ? path_at(at, earlier) : NULL;
        if (path && !json_find(paths, path))
            json_push(paths, json_string(path));
    }
    return paths;
}

/* Where a text first mentions one of the message's files, or NULL. */
static const char *find_mention(const char *text, const struct message *message, const char *name)
{
    for (const char *at = text; (at = next_mention(text, at)); at++) {
        AUTO_FREE char *path = path_at(at, message);
        if (text_same(path, name))
            return at;
    }
    return NULL;
}

char *mentions_spell(const struct message *message)
{
    struct buf text = {0};
    VEC_EACH (part, message->parts)
        if (part->kind == PART_TEXT)
            buf_add(&text, part->text.data, part->text.length);
    VEC_EACH (part, message->parts) {
        if (part->name && !find_mention(buf_text(&text), message, part->name)) {
            buf_put(&text, " @");
            mention_put_path(&text, part->name);
        }
    }
    return buf_take(&text);
}

void mentions_restore(const struct editor *input, const struct message *message)
{
    const char *text = editor_text(input);
    VEC_EACH (part, message->parts) {
        const char *at = part->name ? find_mention(text, message, part->name) : NULL;
        if (at)
            mention_note(input, (size_t)(at - text));
    }
}

void mentions_list(const char *text, const struct message *earlier, struct buf *out)
{
    AUTO_JSON cJSON *paths = find_paths(text, earlier);
    JSON_EACH (path, paths)
        if (attachment(earlier, path->valuestring) || exists(path->valuestring))
            buf_join(out, ", ", path->valuestring);
}

char *mentions_inert(const char *text)
{
    int looked = 0;
    for (const char *at = text; (at = next_mention(text, at)); at++) {
        if (looked++ == MOST_INERT)
            break;
        AUTO_FREE char *path = path_at(at, NULL);
        if (!was_typed((size_t)(at - text)) && exists(path))
            return xstrdup(path);
    }
    return NULL;
}

/* "@sam" and "@types/node" are words. "@src/mian.c" is a slip that should not go unnoticed. */
static bool looks_like_a_file(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strchr(slash ? slash : path, '.') && (slash || strlen(strrchr(path, '.')) <= 5);
}

struct message *mentions_compose(const char *text, const struct message *earlier, struct error *err)
{
    struct message *message = message_saying(text);
    AUTO_JSON cJSON *paths = find_paths(text, earlier);
    JSON_EACH (item, paths) {
        const char *path = item->valuestring;
        const struct part *part = attachment(earlier, path);
        AUTO_FREE char *located = mention_locate(path);
        if (part) {
            struct part *copy = message_add(message, part->kind);
            buf_add(&copy->text, part->text.data, part->text.length);
            xreplace(&copy->name, part->name);
            xreplace(&copy->media, part->media);
        } else if ((exists(path) || looks_like_a_file(path)) &&
                   !attach_soon(message, located, path, err)) {
            message_free(message);
            return NULL;
        }
    }
    return message;
}
