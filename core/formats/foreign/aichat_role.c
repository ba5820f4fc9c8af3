#include "core/formats/format.h"

const struct format aichat_role_format = {"aichat-role"};
