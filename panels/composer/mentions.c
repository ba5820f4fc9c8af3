#include "panels/composer/mentions.h"

#include <unistd.h>

#include "core/chat/attach.h"

#define PUNCTUATION ".,;:!?)\"'"
enum { LONGEST_WORD = 4096, REMEMBERED = 256 };

/* The latest `@word`s that a key left under the cursor. */
static VEC(char *) typed;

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

void mention_note(const struct editor *input)
{
    ssize_t start = mention_at_cursor(input);
    if (start < 0)
        return;
    const char *word = editor_text(input) + start;
    char *copy = xstrndup(word, word_length(word));
    for (size_t i = typed.count; i--;) {
        if (text_same(typed.at[i], copy) || (!i && typed.count >= REMEMBERED)) {
            free(typed.at[i]);
            VEC_REMOVE(typed, i);
        }
    }
    VEC_PUSH(typed, copy);
}

char *mention_path(const char *word, size_t length)
{
    struct buf path = {0};
    for (size_t i = 1; i < length; i++)
        if (word[i] != '\\' || word[i + 1] != ' ')
            buf_char(&path, word[i]);
    return buf_take(&path);
}

static bool exists(const char *path)
{
    AUTO_FREE char *expanded = attach_expand(path);
    return access(expanded, F_OK) == 0;
}

static bool was_typed(const char *word, size_t length)
{
    VEC_EACH (known, typed)
        if (strlen(*known) == length && memcmp(*known, word, length) == 0)
            return true;
    return false;
}

/* The paths of an array of typed words. A sentence's punctuation may follow one. */
static cJSON *find_paths(const char *text)
{
    cJSON *paths = json_array();
    for (const char *at = text; typed.count && (at = strchr(at, '@')); at++) {
        size_t length = at == text || strchr(" \t\n(", at[-1]) ? word_length(at) : 0;
        if (length < 2 || !was_typed(at, length))
            continue;
        AUTO_FREE char *path = mention_path(at, length);
        for (size_t end = strlen(path);
             end > 1 && !exists(path) && strchr(PUNCTUATION, path[end - 1]);)
            path[--end] = '\0';
        if (!json_find(paths, path))
            json_push(paths, json_string(path));
    }
    return paths;
}

void mentions_list(const char *text, struct buf *out)
{
    AUTO_JSON cJSON *paths = find_paths(text);
    JSON_EACH (path, paths)
        if (exists(path->valuestring))
            buf_join(out, ", ", path->valuestring);
}

static bool is_attached(const struct message *message, const char *name)
{
    VEC_EACH (part, message->parts)
        if (text_same(part->name, name))
            return true;
    return false;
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
    for (size_t i = 0; earlier && i < earlier->parts.count; i++) {
        const struct part *part = &earlier->parts.at[i];
        const char *slash = part->name ? strrchr(part->name, '/') : NULL;
        if (!part->name || !strstr(text, slash ? slash : part->name))
            continue;
        struct part *copy = message_add(message, part->kind);
        buf_add(&copy->text, part->text.data, part->text.length);
        xreplace(&copy->name, part->name);
        xreplace(&copy->media, part->media);
    }
    AUTO_JSON cJSON *paths = find_paths(text);
    JSON_EACH (item, paths) {
        const char *path = item->valuestring;
        if (is_attached(message, path) || (!exists(path) && !looks_like_a_file(path)))
            continue;
        if (!attach_file(message, path, err)) {
            message_free(message);
            return NULL;
        }
    }
    return message;
}
