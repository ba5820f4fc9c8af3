#include "panels/purged.h"

#include "core/base/text.h"
#include "core/runs/follow.h"
#include "core/store/db.h"
#include "core/store/journal.h"
#include "core/store/peers.h"
#include "panels/composer/chat.h"
#include "panels/composer/conversations.h"
#include "panels/composer/input.h"
#include "tui/shell/shell.h"

/* These are only on the screen, and nothing is left to say which record each was about. */
static void clear_calls_by_hand(struct chat *chat)
{
    VEC_EACH (slot, chat->asides) {
        struct chat_aside *aside = *slot;
        if (aside->kind != ASIDE_CALL || aside->call)
            continue;
        if (text_starts(aside->text, "/acquire"))
            xreplace(&aside->text, "/acquire …");
        else if (text_starts(aside->text, "/recall") && !aside->refused)
            xreplace(&aside->answer, "{\"message\": \"Cleared by a purge.\"}");
    }
}

static void follow(struct chat *chat)
{
    if (!chat)
        return;
    conversation_follow_purges(chat->conversation);
    clear_calls_by_hand(chat);
    chat_rewritten(chat);
}

static void follow_chats(void)
{
    follow(chat_current());
    AUTO_QUERY struct query query = db_query("SELECT id FROM conversations WHERE purges");
    while (db_row(&query))
        follow(chat_find(db_int(&query, 0)));
}

/* Otherwise the next key would journal the text again. Queued messages share that entry. */
static void follow_unsent(void)
{
    AUTO_BUF struct buf queued = {0};
    chats_put_unsent(&queued);
    AUTO_JSON cJSON *entries = queued.length ? NULL : journal_list("unsent");
    JSON_EACH (entry, entries) {
        const char *text = json_text_or(entry, "data", "");
        if (strstr(text, PURGED) && !text_same(text, input_text()) &&
            text_same(json_text(entry, "owner"), peers_name()))
            input_recover();
    }
}

void purged_follow(void)
{
    static int64_t followed;
    int64_t latest = db_run("SELECT max(id) FROM tombstones");
    if (latest == followed)
        return;
    followed = latest;
    follow_chats();
    follow_unsent();
    journal_follow_purge(latest);
    follow_note_change();
    input_forget();
    conversations_reload();
    shell_redraw_soon();
}
