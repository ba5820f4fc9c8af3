#include "cli/command.h"

enum status command_serve(const struct arguments *arguments)
{
    return STATUS_FAILED;
}
