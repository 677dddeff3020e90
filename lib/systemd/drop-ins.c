#include "systemd/drop-ins.h"

#include <search.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

static int names_compare(const void *a, const void *b) {
    return strcmp(a, b);
}

static void name_keep(void *name) {
}

Strings drop_ins_find(Strings directories) {
    Strings files = {0}, names;
    void *seen = NULL;

    LIST_FOREACH(directory, directories) {
        directory_list(*directory, &names);
        LIST_FOREACH(name, names)
            if (text_ends_with(*name, ".conf") && !tfind(*name, &seen, names_compare)) {
                tsearch(*name, &seen, names_compare);
                LIST_APPEND(files, arena_printf("%s/%s", *directory, *name));
            }
    }
    tdestroy(seen, name_keep);
    paths_sort_by_name(files);
    return files;
}
