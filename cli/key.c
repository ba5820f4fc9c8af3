#include "cli/command.h"

enum status command_key(const struct arguments *arguments)
{
    return STATUS_FAILED;
}
