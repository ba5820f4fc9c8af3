#include "cli/serve/routes.h"

const struct route automation_routes[] = {{0}};
