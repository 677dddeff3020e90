#include "base/watch.h"

#include <sys/inotify.h>

#include "base/arena.h"
#include "base/path.h"
#include "base/step.h"
#include "base/text.h"

#define EVENTS (IN_CREATE | IN_DELETE | IN_MOVE | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE_SELF | IN_ONLYDIR)
#define LINKS_MAX 4

static int own_fd = -1;
static WatchList *own_list;

void watch_attach(int fd, WatchList *list) {
    own_fd = fd;
    own_list = list;
}

static bool list_has(const WatchList *list, int watch, const char *name) {
    uint64_t entry = hash_text(watch, name);

    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i] == entry)
            return true;
    return false;
}

/* Watches the entry that leads to `path` in the nearest directory that exists. */
static void watch_entry(const char *path) {
    for (; !streq(path, "/"); path = path_parent(path)) {
        int watch = inotify_add_watch(own_fd, path_parent(path), EVENTS);

        if (watch < 0)
            continue;
        if (own_list->count < WATCHES_MAX && !list_has(own_list, watch, path_name(path)))
            own_list->entries[own_list->count++] = hash_text(watch, path_name(path));
        return;
    }
}

void watch_path(const char *path) {
    if (own_fd < 0 || !steps_attached() || *path != '/' || path_is_under(path, "/sys"))
        return;
    for (int links = 0; path && links < LINKS_MAX; links++) {
        watch_entry(path);
        path = path_follow(path);
    }
}

bool watch_drain(int fd, const WatchList *list) {
    _Alignas(struct inotify_event) char buffer[4096];
    bool matters = false;

    for (ssize_t size; (size = read(fd, buffer, sizeof(buffer))) > 0;)
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;

            matters = matters || event->len == 0 || list->count == WATCHES_MAX ||
                      list_has(list, event->wd, event->name) || list_has(list, event->wd, "");
            at += sizeof(*event) + event->len;
        }
    return matters;
}
