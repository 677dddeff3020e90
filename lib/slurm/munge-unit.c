#include "slurm/munge-unit.h"

#include "base/path.h"
#include "base/text.h"
#include "slurm/service.h"

#define USUAL "munge.service"
#define ENABLED "multi-user.target.wants"

/* A munged with a socket of its own is a second one, for slurmdbd. */
static bool runs_munged(const UnitPath *path, const char *name) {
    Unit unit;

    if (unit_load(path, name, &unit) < 0)
        return false;

    Strings words = service_from_unit(&unit).words;
    LIST_FOREACH(word, words)
        if (text_after(*word, "-S") || text_after(*word, "--socket"))
            return false;
    return words.count > 0 && streq(path_name(words.items[0]), "munged");
}

/* To pull in the usual unit beside one that the site has enabled in its place would take the socket from
 * that.
 */
const char *munge_unit_name(const UnitPath *path) {
    Strings entries;

    if (unit_exists(path, ENABLED "/" USUAL))
        return USUAL;
    LIST_FOREACH(directory, path->directories) {
        directory_list(path_join(*directory, ENABLED), &entries);
        paths_sort_by_name(entries);
        LIST_FOREACH(entry, entries)
            if (strstr(*entry, "munge") && runs_munged(path, *entry))
                return *entry;
    }
    return !unit_exists(path, USUAL) && unit_exists(path, "munged.service") ? "munged.service" : USUAL;
}
