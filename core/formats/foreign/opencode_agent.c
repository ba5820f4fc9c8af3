#include "core/formats/format.h"

const struct format opencode_agent_format = {"opencode-agent"};
