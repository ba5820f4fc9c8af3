#include "cli/serve/routes.h"

const struct route catalogue_routes[] = {{0}};
