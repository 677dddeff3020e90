#pragma once

/* A Slurm release, by the number that it has in the wire protocol. */
typedef enum Release {
    RELEASE_UNKNOWN = 0,
    RELEASE_20_11 = 36,
    RELEASE_21_08,
    RELEASE_22_05,
    RELEASE_23_02,
    RELEASE_23_11,
    RELEASE_24_05,
    RELEASE_24_11,
    RELEASE_25_05,
    RELEASE_25_11,
    RELEASE_26_05,
} Release;

/* From a version such as "24.11.5". */
Release release_from_version(const char *version);

/* "24.11", or the bare number for a release that we do not know. */
const char *release_name(unsigned release);
