/* `levi backup` and `levi restore`. */
#include "core/store/backup.h"
#include "cli/output.h"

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
    AUTO_FREE char *kept = NULL;
    size_t left = 0;
    bool restored = backup_restore(arguments->words[0], &kept, &left, &err);
    if (restored)
        output_format("restored %s\n", arguments->words[0]);
    else
        output_error(STATUS_FAILED, "%s", err.text);
    if (kept)
        output_format("the store as it was is kept in %s\n", kept);
    if (restored && left)
        output_note("The files of %zu sandbox%s were here already, and stay as they are.", left,
                    left == 1 ? "" : "es");
    return restored ? STATUS_OK : STATUS_FAILED;
}
