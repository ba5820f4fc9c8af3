#include "panels/restored.h"

#include "capabilities/mcp/serve.h"
#include "core/docs/seeds.h"
#include "core/store/db.h"
#include "core/store/journal.h"
#include "panels/automation/hosting.h"
#include "panels/catalogue/tester.h"
#include "panels/composer/chat.h"
#include "panels/composer/conversations.h"
#include "panels/composer/input.h"
#include "panels/projects/coding.h"
#include "panels/trials/trials.h"
#include "tui/shell/shell.h"

void restored_follow(void)
{
    /* While the store still refuses writes, since these would write by the old row ids. */
    hosting_stop();
    chats_cancel_all();
    coding_cancel_jobs();
    serve_cancel_all("the store was replaced");
    tester_cancel();
    compare_cancel();
    trials_cancel();
    struct error err;
    if (!db_reopen(&err)) {
        shell_toast(TOAST_ERROR, "%s", err.text);
        return;
    }
    docs_reload();
    journal_renew();
    chats_reload();
    input_forget();
    hosting_start();
    conversations_reload();
    if (seeds_hydrate(&err))
        shell_toast(TOAST_INFO, "The store was replaced; this is what it now holds");
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}
