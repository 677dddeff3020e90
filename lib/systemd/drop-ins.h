#pragma once

#include "base/arena.h"

/* The paths of the *.conf files in `directories`, sorted by file name. Of several with one name, only that in
 * the earliest directory counts. */
Strings drop_ins_find(Strings directories);
