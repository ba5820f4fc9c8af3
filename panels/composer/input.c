#include "panels/composer/input.h"

#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/journal.h"
#include "panels/composer/chat.h"
#include "panels/composer/mentions.h"
#include "tui/shell/shell.h"

#define UNSENT "unsent"
enum { HISTORY_ENTRIES = 1000, LONGEST_ENTRY = 1 << 16 };

static VEC(char *) history; /* latest first; read on first use */
static bool history_read;

static const char *history_entry(void *context, size_t back)
{
    AUTO_QUERY struct query query =
        history_read ? (struct query){0} : db_query("SELECT text FROM inputs ORDER BY id DESC");
    while (db_row(&query))
        VEC_PUSH(history, xstrdup(db_text(&query, 0)));
    history_read = true;
    return back < history.count ? history.at[back] : NULL;
}

static struct editor input = {.mode = EDITOR_MESSAGE, .history = history_entry};

struct editor *input_editor(void)
{
    return &input;
}

const char *input_text(void)
{
    return editor_text(&input);
}

bool input_is_empty(void)
{
    return !input.text.length;
}

static cJSON *unsent_text(void *context)
{
    AUTO_BUF struct buf text = {0};
    chats_put_unsent(&text);
    if (!input_is_empty())
        buf_join(&text, "\n", input_text());
    return text_blank(text.data) ? NULL : json_string(text.data);
}

void input_changed(void)
{
    mentions_follow(&input);
    journal_touch(UNSENT, unsent_text, NULL);
    shell_redraw_soon();
}

void input_recover(void)
{
    AUTO_JSON cJSON *text = journal_take(UNSENT);
    if (cJSON_IsString(text))
        editor_load(&input, text->valuestring);
}

static void join(const char *first, const char *second)
{
    AUTO_FREE char *both = *first && *second ? xformat("%s\n%s", first, second) : NULL;
    editor_set(&input, both ? both : *first ? first : second);
    editor_move(&input, SIZE_MAX);
    input_changed();
}

void input_append(const char *text)
{
    join(input_text(), text);
}

void input_give_back(const struct message *message)
{
    AUTO_FREE char *text = mentions_spell(message);
    join(text, input_text());
    mentions_restore(&input, message);
}

bool input_retract(const struct message *message)
{
    AUTO_FREE char *text = mentions_spell(message);
    const char *rest = text_starts(input_text(), text) ? input_text() + strlen(text) : NULL;
    if (!rest || (*rest && *rest != '\n'))
        return false;
    join("", rest + (*rest == '\n'));
    return true;
}

void input_clear(void)
{
    join("", "");
}

void input_forget(void)
{
    VEC_FREE_ALL(history, free);
    history_read = false;
}

static void store_input(const char *text, int64_t conversation)
{
    db_begin(DB_QUICK);
    db_run("DELETE FROM inputs WHERE id = (SELECT max(id) FROM inputs) AND text = ?",
           DB_TEXT(text));
    int64_t id = db_run("INSERT INTO inputs VALUES(NULL, ?, ?) RETURNING id", DB_INT(conversation),
                        DB_TEXT(text));
    db_run("DELETE FROM inputs WHERE id <= ?", DB_INT(id - HISTORY_ENTRIES));
    /* The message itself reports a store that cannot be written. */
    db_commit(NULL);
    input_forget();
}

struct sent {
    char *text;
    const struct conversation *conversation; /* may have been closed since */
};

/* It waits behind its message, which gives a new conversation its id. */
static void remember(void *context)
{
    if (backlog_wait(remember, context))
        return;
    AUTO_FREE struct sent *sent = context;
    struct chats chats = chats_all();
    VEC_EACH (chat, chats) {
        const struct conversation *its = (*chat)->conversation;
        if (its == sent->conversation)
            store_input(sent->text, its->id ? its->id : its->former_id);
    }
    free(sent->text);
}

void input_remember(const char *text, const struct conversation *conversation)
{
    if (strlen(text) > LONGEST_ENTRY)
        return;
    struct sent *sent = xmalloc(sizeof *sent);
    *sent = (struct sent){xstrdup(text), conversation};
    remember(sent);
}
