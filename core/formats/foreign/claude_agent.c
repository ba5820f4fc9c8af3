#include "core/formats/format.h"

const struct format claude_agent_format = {"claude-agent"};
