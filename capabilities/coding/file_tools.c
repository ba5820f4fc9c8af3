#include "capabilities/coding/coding.h"

const struct toolset file_tools = {
    "seeds/tools/file",
    (const struct executor[]){{0}},
    .implied = coding_implied,
    .available = coding_available,
};
