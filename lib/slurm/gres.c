#include "slurm/gres.h"

#include "base/path.h"
#include "base/text.h"
#include "slurm/hostlist.h"

typedef struct Search {
    const char *node;
    Strings devices;
} Search;

static const char *on_line(ConfReader *reader, const char *key, const char *value, char *rest) {
    Search *search = reader->context;

    if (!strcaseeq(key, "Name") && !(strcaseeq(key, "NodeName") && hostlist_find(value, search->node) >= 0))
        return NULL;

    const char *files = NULL;
    while (conf_next_pair(&rest, &key, &value) > 0)
        if (strcaseeq(key, "File") || strcaseeq(key, "Files") || strcaseeq(key, "MultipleFiles"))
            files = value;
    if (files)
        LIST_APPEND(search->devices, arena_strdup(files));
    return NULL;
}

Strings gres_devices(ConfReader *reader, const char *node) {
    Search search = {.node = node};

    reader->on_line = on_line;
    reader->context = &search;
    reader->cluster = NULL;
    int r = conf_read(reader, reader->fetched ? "gres.conf" : path_join(reader->directory, "gres.conf"));
    reader->context = NULL;
    return r < 0 ? (Strings){0} : search.devices;
}
