#include "cli/serve/routes.h"

const struct route chat_routes[] = {{0}};
