#include "cli/serve/routes.h"

const struct route webhook_routes[] = {{0}};
