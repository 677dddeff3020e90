#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "base/path.h"
#include "base/step.h"
#include "base/text.h"
#include "base/watch.h"

#define READ_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

bool file_step_begin(const char *path) {
    if (!step_begin(path))
        return false;
    watch_path(path);
    return true;
}

int file_stat(const char *path, struct stat *status) {
    if (!file_step_begin(path))
        return -ETIMEDOUT;

    int r = stat(path, status) < 0 ? -errno : 0;
    step_end();
    return r;
}

bool file_exists(const char *path) {
    return file_stat(path, &(struct stat){0}) == 0;
}

bool file_is_read_only(const char *path) {
    if (!file_step_begin(path))
        return false;

    bool read_only = access(path, W_OK) < 0 && errno == EROFS;
    step_end();
    return read_only;
}

uint64_t file_fingerprint(uint64_t hash, const char *path) {
    struct stat status = {0};

    file_stat(path, &status);
    const int64_t marks[] = {(int64_t)status.st_ino, status.st_size, timespec_usec(status.st_ctim)};
    return HASH_VALUE(hash, marks);
}

static int read_up_to(const char *path, char *data, size_t size) {
    if (!step_begin(path))
        return -ETIMEDOUT;

    CLOSES int fd = open(path, READ_FLAGS);
    ssize_t got = fd;
    size_t total = 0;
    while (fd >= 0 && total < size && (got = read(fd, data + total, size - total)) > 0)
        total += got;
    step_end();
    return got < 0 ? -errno : (int)total;
}

/* Looks before opening, since merely opening a device can have effects. */
static int regular_size(const char *path, size_t limit, off_t *size) {
    struct stat status;
    int r = file_stat(path, &status);

    if (r < 0)
        return r;
    *size = status.st_size;
    if (!S_ISREG(status.st_mode) && !(S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3)))
        return -EBADFD;
    return (uint64_t)*size > limit ? -EFBIG : 0;
}

int file_read(const char *path, size_t limit, Buffer *content) {
    off_t size;
    int r = regular_size(path, limit, &size);

    if (r < 0)
        return r;

    char *data = arena_alloc(size + 1);
    r = read_up_to(path, data, size);
    if (r < 0)
        return r;
    *content = (Buffer){data, r};
    return 0;
}

int file_map(const char *path, size_t limit, Buffer *content) {
    off_t size;
    int r = regular_size(path, limit, &size);

    if (r < 0)
        return r;
    if (!step_begin(path))
        return -ETIMEDOUT;

    CLOSES int fd = open(path, READ_FLAGS);
    void *data = fd < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    step_end();
    if (data == MAP_FAILED)
        return -errno;
    *content = (Buffer){data, size};
    return 0;
}

int file_read_start(const char *path, void *data, size_t size) {
    int r = regular_size(path, SIZE_MAX, &(off_t){0});

    return r < 0 ? r : read_up_to(path, data, size);
}

int directory_list(const char *path, Strings *names) {
    *names = (Strings){0};
    if (!file_step_begin(arena_printf("%s/", path)))
        return -ETIMEDOUT;

    DIR *directory = opendir(path);
    int r = directory ? 0 : -errno;
    if (directory) {
        for (struct dirent *entry; (entry = readdir(directory));)
            if (entry->d_name[0] != '.')
                LIST_APPEND(*names, arena_strdup(entry->d_name));
        closedir(directory);
    }
    step_end();
    return r;
}

static int write_and_rename(const char *path, const void *data, size_t size) {
    const char *temporary = arena_printf("%s/.#%s.%d", path_parent(path), path_name(path), getpid());

    if (mkdir(path_parent(path), 0755) == 0)
        chmod(path_parent(path), 0755); /* whatever the unit's UMask= */

    CLOSES int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd < 0)
        return -errno;

    errno = ENOSPC; /* a short write sets none */
    if (write(fd, data, size) == (ssize_t)size && fchmod(fd, 0644) == 0 && rename(temporary, path) == 0)
        return 0;

    int error = -errno;
    unlink(temporary);
    return error;
}

int file_write_atomic(const char *path, const void *data, size_t size) {
    if (!step_begin(path))
        return -ETIMEDOUT;

    int r = write_and_rename(path, data, size);
    step_end();
    return r;
}

bool file_error_is_absence(int error) {
    return error == -ENOENT || error == -ENOTDIR;
}

bool file_error_is_outage(int error) {
    return error == -ETIMEDOUT || error == -ESTALE || error == -ENOTCONN || error == -ECONNABORTED ||
           error == -EIO || error == -EHOSTDOWN || error == -ESHUTDOWN || error == -ENODEV;
}

const char *file_strerror(int error) {
    switch (error) {
    case -ETIMEDOUT:
        return "its file system does not answer";
    case -EBADFD:
        return "it is not a regular file";
    case -EFBIG:
        return "it is over the size limit";
    default:
        return strerror(-error);
    }
}
