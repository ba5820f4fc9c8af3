/* The Services tab. */
#include "panels/catalogue/tabs.h"

struct catalogue services_tab = {CATALOGUE("services", "Services", &service_type)};
