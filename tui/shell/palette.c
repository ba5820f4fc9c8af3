/* Every command by name, for when a key is forgotten or does not arrive. */
#include "tui/shell/commands.h"
#include "tui/shell/dialog.h"

/* The panel is named by its table, because it may close while the palette is open. */
struct entry {
    const struct panel_ops *owner;
    struct command command;
    const char *group;
};

struct palette {
    VEC(struct entry) entries;
};

static void add_entry(struct palette *palette, struct panel *owner, const char *group,
                      const struct command *command)
{
    if (command->run && !command->unlisted && command_exists(command, owner))
        VEC_PUSH(palette->entries, (struct entry){owner ? owner->ops : NULL, *command, group});
}

static void add_panel(struct palette *palette, struct panel *panel)
{
    EACH_COMMAND (command, panel->ops->commands)
        add_entry(palette, panel, panel_title(panel), command);
}

static void add_global(void *palette, const char *group, const struct command *command)
{
    add_entry(palette, NULL, group, command);
}

static void run_entry(const struct entry *entry)
{
    struct panel *owner = shell_find(entry->owner);
    if ((entry->owner && !owner) || !command_exists(&entry->command, owner)) {
        shell_toast(TOAST_INFO, "\"%s\" is no longer available", entry->command.title);
        return;
    }
    if (!command_refusal(&entry->command, owner))
        shell_focus(owner);
    command_run(&entry->command, owner);
}

static void picked(void *context, const struct pick *pick)
{
    AUTO_FREE struct palette *palette = context;
    if (pick)
        run_entry(&palette->entries.at[pick->value]);
    VEC_FREE(palette->entries);
}

static void offer(struct panel *picker, const struct entry *entry, long index)
{
    AUTO_BUF struct buf label = {0};
    command_label(&label, &entry->command);
    const char *refusal = command_refusal(&entry->command, shell_find(entry->owner));
    picker_add(picker, &(struct pick){entry->command.title, refusal ? refusal : entry->group,
                                      label.data, .muted = refusal != NULL, .value = index});
}

void palette_open(struct panel *panel, int value)
{
    struct palette *palette = xcalloc(1, sizeof *palette);
    add_panel(palette, shell_focused());
    EACH_SLOT (slot)
        if (!slot->panel.focused)
            add_panel(palette, &slot->panel);
    shell_each_command(stack_app(), add_global, palette);

    struct panel *picker = dialog_pick(&(struct picker_dialog){
        "Commands", "Type what you want to do", .done = picked, .context = palette});
    for (size_t i = 0; i < palette->entries.count; i++)
        offer(picker, &palette->entries.at[i], (long)i);
}
