#include "cli/command.h"

enum status command_holds(const struct arguments *arguments)
{
    return STATUS_FAILED;
}
