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
    bool restored = backup_restore(arguments->words[0], &kept, &err);
    if (restored)
        output_format("restored %s\n", arguments->words[0]);
    else
        output_error(STATUS_FAILED, "%s", err.text);
    if (kept)
        output_format("the store as it was is kept in %s\n", kept);
    return restored ? STATUS_OK : STATUS_FAILED;
}
