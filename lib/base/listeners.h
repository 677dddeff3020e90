#pragma once

#include <sys/types.h>

#include "base/address.h"

typedef struct Listener {
    Address address;
    ino_t inode;
    uid_t uid;
} Listener;

typedef struct Listeners {
    Listener *items;
    size_t count;
} Listeners;

/* The listening TCP sockets of this network namespace. */
int listeners_read(Listeners *listeners);

/* One that the process has open, or NULL. */
const Listener *listeners_find(Listeners listeners, pid_t pid);
