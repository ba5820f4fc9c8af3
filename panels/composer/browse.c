#include "panels/composer/browse.h"

#include "panels/common/files.h"
#include "panels/composer/input.h"
#include "panels/composer/inspector.h"
#include "panels/composer/sending.h"
#include "panels/projects/coding.h"
#include "panels/trials/trials.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"
#include "tui/terminal/clipboard.h"

static struct conversation *talk(void)
{
    return chat_current()->conversation;
}

static struct moment moment_now(void)
{
    return (struct moment){chat_current()->epoch, talk()->length};
}

static bool is_now(struct moment moment)
{
    return moment.epoch == moment_now().epoch && moment.length == moment_now().length;
}

bool browse_active(struct panel *panel)
{
    struct composer *composer = panel->state;
    if (composer->browsed &&
        (!chat_current() || composer->browsed != talk() || composer->selected >= talk()->length))
        composer->browsed = NULL;
    return composer->browsed;
}

const char *browse_nothing(struct panel *panel)
{
    return chat_current() && talk()->length ? NULL : "There are no messages yet";
}

const char *browse_busy(struct panel *panel)
{
    if (browse_nothing(panel))
        return browse_nothing(panel);
    return chat_current()->turn || coding_resumed_in(chat_current())
               ? keys_in("It is still answering; {hud.cancel} stops it")
               : NULL;
}

static size_t target(struct panel *panel)
{
    return browse_active(panel) ? ((struct composer *)panel->state)->selected : talk()->length - 1;
}

void browse_select(struct panel *panel, size_t position)
{
    struct composer *composer = panel->state;
    composer->browsed = talk();
    composer->selected = position;
    xreplace(&composer->copied, NULL);
}

void browse_set(struct panel *panel, int on)
{
    struct composer *composer = panel->state;
    composer->browsed = NULL;
    if (on && composer->transcript.away)
        browse_select(panel, MIN(composer->transcript.top, talk()->length - 1));
    else if (on)
        browse_select(panel, talk()->length - 1);
}

void browse_move(struct panel *panel, int step)
{
    struct composer *composer = panel->state;
    size_t at = target(panel), last = talk()->length - 1;
    if (step < -1 || step > 1)
        at = step < 0 ? 0 : last;
    else
        do
            at += (size_t)step;
        while (at <= last && !transcript_shows(&composer->transcript, chat_current(), at));
    if (at > last)
        return;
    browse_select(panel, at);
    transcript_reveal(&composer->transcript, chat_current(), at);
}

void browse_fold(struct panel *panel, int unused)
{
    struct composer *composer = panel->state;
    transcript_toggle_fold(&composer->transcript, composer->selected);
    transcript_reveal(&composer->transcript, chat_current(), composer->selected);
}

static void back_to_input(struct panel *panel)
{
    browse_set(panel, false);
    transcript_follow(&((struct composer *)panel->state)->transcript);
}

void browse_regenerate(struct panel *panel, int unused)
{
    size_t asked = conversation_last_asked(talk(), target(panel) + 1);
    back_to_input(panel);
    if (asked < talk()->length)
        sending_regenerate(chat_current(), asked);
}

void browse_rewrite(struct panel *panel, int unused)
{
    size_t asked = conversation_last_asked(talk(), target(panel) + 1);
    if (!input_is_empty() || asked == talk()->length) {
        shell_toast(TOAST_INFO, "Send or clear what is in the input first");
        return;
    }
    input_give_back(conversation_at(talk(), asked));
    chat_current()->rewriting = asked + 1;
    browse_set(panel, false);
}

/* At the nearest fork at or before the message. From the input, a run of flips keeps to one. */
void browse_flip(struct panel *panel, int step)
{
    struct composer *composer = panel->state;
    bool browsing = browse_active(panel);
    size_t at = !browsing && is_now(composer->flipped_at) ? composer->fork : target(panel);
    at = conversation_last_fork(talk(), at);
    if (!conversation_flip(talk(), at, step)) {
        shell_toast(TOAST_INFO, "There is no %s branch here", step < 0 ? "earlier" : "later");
        return;
    }
    chat_current()->rewriting = 0;
    chat_rewritten(chat_current());
    composer->fork = at;
    composer->flipped_at = moment_now();
    if (browsing)
        browse_select(panel, at);
    transcript_reveal(&composer->transcript, chat_current(), at);
}

void browse_make_trial(struct panel *panel, int unused)
{
    trials_make_from(talk(), target(panel));
}

void browse_inspect(struct panel *panel, int unused)
{
    size_t at = target(panel);
    enum role role = conversation_at(talk(), at)->role;
    inspector_open(role == ROLE_ASSISTANT ? at : role == ROLE_TOOL ? at - 1 : at + 1);
}

/* A tool message stands for its answers. */
static char *words_of(const struct message *message)
{
    struct buf text = {0};
    VEC_EACH (part, message->parts)
        if (part->kind == PART_TEXT || part->kind == PART_RESULT)
            buf_format(&text, "%s%s", part->kind == PART_RESULT && text.length ? "\n" : "",
                       buf_text(&part->text));
    return buf_take(&text);
}

static void copied(void *context, bool sent, const char *what_is_known)
{
    const struct panel *panel = shell_find(&composer_panel);
    bool browsing = panel && ((const struct composer *)panel->state)->browsed;
    shell_toast(sent ? TOAST_INFO : TOAST_ERROR, "%s. %s saves it to a file.", what_is_known,
                keys_in(browsing ? "{browse.save}" : "{composer.save}"));
}

static void copy(const char *text)
{
    struct panel *panel = shell_find(&composer_panel);
    struct composer *composer = panel && chat_current() ? panel->state : NULL;
    if (composer) {
        xreplace(&composer->copied, text);
        composer->copied_at = moment_now();
    }
    clipboard_copy(text, copied, NULL);
}

static void block_picked(void *context, const struct pick *pick)
{
    AUTO_JSON cJSON *blocks = context;
    if (pick)
        copy(json_text(cJSON_GetArrayItem(blocks, (int)pick->value), "code"));
}

void browse_copy(struct panel *panel, int code)
{
    AUTO_FREE char *text = words_of(conversation_at(talk(), target(panel)));
    AUTO_JSON cJSON *blocks = code ? markdown_code_blocks(text) : NULL;
    if (code && !json_first(blocks)) {
        shell_toast(TOAST_INFO, "This message has no code block");
    } else if (json_count(blocks) < 2) {
        copy(code ? json_text(blocks->child, "code") : text);
    } else {
        struct panel *picker = dialog_pick(&(struct picker_dialog){
            "Copy which block?", .done = block_picked, .context = json_copy(blocks)});
        long position = 0;
        JSON_EACH (block, blocks) {
            const char *lines = json_text(block, "code");
            AUTO_FREE char *first = xstrndup(lines, strcspn(lines, "\n"));
            picker_add(picker, &(struct pick){first, .aside = json_text(block, "language"),
                                              .value = position++});
        }
    }
}

void browse_save(struct panel *panel, int unused)
{
    const struct composer *composer = panel->state;
    bool copy_stands = composer->copied && is_now(composer->copied_at);
    files_save(copy_stands ? "Save what was copied" : "Save the message",
               copy_stands ? xstrdup(composer->copied)
                           : words_of(conversation_at(talk(), target(panel))));
}
