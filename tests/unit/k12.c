#include "slurm/k12.h"

#include <stdio.h>

#include "test.h"

static const char *digest_of(const void *message, size_t size, const void *custom, uint8_t custom_size) {
    uint8_t digest[K12_SIZE];
    char *hex = arena_alloc(2 * K12_SIZE + 1);

    assert_int_equal(k12(message, size, custom, custom_size, digest), 0);
    for (size_t i = 0; i < K12_SIZE; i++)
        sprintf(hex + 2 * i, "%02x", digest[i]);
    return hex;
}

/* The RFC's ptn(). */
static const uint8_t *pattern(size_t size) {
    uint8_t *bytes = arena_alloc(size);

    for (size_t i = 0; i < size; i++)
        bytes[i] = i % 251;
    return bytes;
}

/* The KT128 vectors of RFC 9861, section 5, that are within our limits. */
static void published_vectors(void **state) {
    assert_text(digest_of("", 0, "", 0), "1ac2d450fc3b4205d19da7bfca1b37513c0803577ac7167f06fe2ce1f0ef39e5");
    assert_text(digest_of(pattern(1), 1, "", 0),
                "2bda92450e8b147f8a7cb629e784a058efca7cf7d8218e02d345dfaa65244a1f");
    assert_text(digest_of(pattern(17), 17, "", 0),
                "6bf75fa2239198db4772e36478f8e19b0f371205f6a9a93a273f51df37122888");
    assert_text(digest_of(pattern(289), 289, "", 0),
                "0c315ebcdedbf61426de7dcf8fb725d1e74675d7f5327a5067f367b108ecb67c");
    assert_text(digest_of(pattern(4913), 4913, "", 0),
                "cb552e2ec77d9910701d578b457ddf772c12e322e4ee7fe417f92c758f0d59d0");
    assert_text(digest_of("", 0, pattern(1), 1),
                "fab658db63e94a246188bf7af69a133045f46ee984c56e3c3328caaf1aa1a583");
    assert_text(digest_of("\xff", 1, pattern(41), 41),
                "d848c5068ced736f4462159b9867fd4c20b808acc3d5bc48e0b06ba0a3762ec4");
}

/* The body of a request, with its type as the customization string. */
static void digests_that_slurm_accepts(void **state) {
    assert_text(digest_of("", 0, "\x03\xf0", 2),
                "5d5247bbb9ae435b2674a601f4a615de08d36c074c352457612d21db790784f9");
    assert_text(digest_of("", 0, "\x13\xa0", 2),
                "8c718e9de7a9c4837a6c01b3d66908919dd33575eaebf51318cdae62ca629886");
    assert_text(digest_of("\0\0\0\1", 4, "\x07\xdf", 2),
                "fb94bf659aba27ad7b1c7c87340ded52162f6a553ecc681e4df89f3434273503");
    assert_text(digest_of("\0\0\0\1\0\0", 6, "\x07\xdf", 2),
                "d372ab4ef89090ab43b1f3f6b6ed921220443d789cc136b78fe50701a48e5727");
}

static void more_than_one_chunk_is_refused(void **state) {
    uint8_t digest[K12_SIZE];

    assert_int_equal(k12(pattern(K12_INPUT_MAX), K12_INPUT_MAX - 2, "ab", 2, digest), 0);
    assert_int_equal(k12(pattern(K12_INPUT_MAX), K12_INPUT_MAX - 1, "ab", 2, digest), -EMSGSIZE);
}

TESTS(TEST(published_vectors), TEST(digests_that_slurm_accepts), TEST(more_than_one_chunk_is_refused))
