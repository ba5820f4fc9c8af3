#include "panels/purged.h"

#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/journal.h"
#include "core/store/peers.h"
#include "panels/composer/chat.h"
#include "panels/composer/conversations.h"
#include "panels/composer/input.h"
#include "tui/shell/shell.h"

static void follow_chats(void)
{
    AUTO_QUERY struct query query = db_query("SELECT id FROM conversations WHERE purges");
    while (db_row(&query)) {
        struct chat *chat = chat_find(db_int(&query, 0));
        if (!chat)
            continue;
        conversation_follow_purges(chat->conversation, false);
        chat_rewritten(chat);
    }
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
    input_forget();
    struct panel *list = shell_find(&conversations_panel);
    if (list)
        list->ops->reopen(list, NULL);
    shell_redraw_soon();
}
