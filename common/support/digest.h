/**
 * @file digest.h
 * @brief SHA-256. A program that uses it links with -lnettle.
 */
#ifndef SUPPORT_DIGEST_H
#define SUPPORT_DIGEST_H

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

#include "support/memory.h"

/** @brief The 64 hexadecimal digits that `sha256sum` prints. The caller frees them. */
static inline char *sha256_hex(const void *bytes, size_t size)
{
    struct sha256_ctx state;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, size, bytes);
#if NETTLE_VERSION_MAJOR < 4
    sha256_digest(&state, sizeof digest, digest);
#else
    sha256_digest(&state, digest);
#endif
    char *digits = NEW_ARRAY(char, BASE16_ENCODE_LENGTH(sizeof digest) + 1);
    base16_encode_update(digits, sizeof digest, digest);
    return digits;
}

#endif
