#include "cli/output.h"

enum status command_chats(const struct arguments *arguments)
{
    return output_error(STATUS_FAILED, "not built yet");
}
