/* `levi backup` and `levi restore`. */
#include "core/store/backup.h"
#include "cli/output.h"
#include "core/base/text.h"

enum status command_backup(const struct arguments *arguments)
{
    struct error err;
    if (!backup_write(arguments->words[0], arguments->force, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    output_format("backed up to %s\n", arguments->words[0]);
    return STATUS_OK;
}

enum status command_restore(const struct arguments *arguments)
{
    struct error err;
    struct restoration restoration = {arguments->trust};
    bool restored = backup_restore(arguments->words[0], &restoration, &err);
    AUTO_FREE char *kept = restoration.kept;
    size_t left = restoration.sandboxes_left, keys = (size_t)restoration.keys_left_out;
    if (restored)
        output_format("restored %s\n", arguments->words[0]);
    else
        output_error(STATUS_FAILED, "%s", err.text);
    if (kept)
        output_format("the store as it was is kept in %s\n", kept);
    if (restored && left)
        output_note("The files of %zu sandbox%s were here already, and stay as they are.", left,
                    left == 1 ? "" : "es");
    if (restored && keys)
        output_note(
            "Left out %zu app key%s, since nothing here tells whether any was revoked after "
            "the backup. Make new ones with `levi key APP`, or restore it again with "
            "--trust.",
            keys, plural(keys));
    size_t purges = (size_t)restoration.purges_undone;
    if (restored && purges)
        output_note("The backup is older than %zu purge%s of a memory, so what was purged may be "
                    "back. `levi call recall` shows what is there.",
                    purges, plural(purges));
    return restored ? STATUS_OK : STATUS_FAILED;
}
