#pragma once

#include "base/macro.h"

#define K12_SIZE 32
#define K12_INPUT_MAX 8189 /* one chunk: longer input needs the tree mode */

/* KangarooTwelve (KT128, RFC 9861) of a message with a customization string of up to 255 bytes. Returns
 * -EMSGSIZE if the two together are longer than K12_INPUT_MAX. */
int k12(const void *message, size_t size, const void *custom, uint8_t custom_size, uint8_t digest[K12_SIZE]);
