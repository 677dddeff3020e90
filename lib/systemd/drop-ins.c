#include "systemd/drop-ins.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

Strings drop_ins_find(Strings directories) {
    Strings files = {0}, seen = {0}, names;

    LIST_FOREACH(directory, directories) {
        directory_list(*directory, &names);
        LIST_FOREACH(name, names)
            if (text_ends_with(*name, ".conf") && !strings_contain(seen, *name)) {
                LIST_APPEND(seen, *name);
                LIST_APPEND(files, arena_printf("%s/%s", *directory, *name));
            }
    }
    paths_sort_by_name(files);
    return files;
}
