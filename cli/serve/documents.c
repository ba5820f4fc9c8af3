#include "cli/serve/routes.h"

const struct route document_routes[] = {{0}};
