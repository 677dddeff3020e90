#include "slurm/k12.h"

#define RATE 168
#define ROUNDS 24
#define ROUNDS_USED 12

typedef struct Sponge {
    uint64_t lanes[25];
    size_t position;
} Sponge;

static uint64_t rotate(uint64_t lane, unsigned bits) {
    return lane << (bits % 64) | lane >> (-bits % 64);
}

/* The constants come from the shift register of FIPS 202, 3.2.5. */
static uint64_t round_constant(uint8_t *shift_register) {
    uint64_t constant = 0;

    for (unsigned bit = 0; bit < 7; bit++) {
        constant |= (uint64_t)(*shift_register & 1) << ((1U << bit) - 1);
        *shift_register = (uint8_t)(*shift_register << 1 ^ (*shift_register & 0x80 ? 0x71 : 0));
    }
    return constant;
}

static void keccak_round(uint64_t lanes[25], uint64_t constant) {
    uint64_t parity[5] = {0}, moved[25];

    for (unsigned i = 0; i < 25; i++)
        parity[i % 5] ^= lanes[i];
    for (unsigned i = 0; i < 25; i++)
        lanes[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1);

    moved[0] = lanes[0];
    for (unsigned step = 0, x = 1, y = 0; step < 24; step++) {
        unsigned next_y = (2 * x + 3 * y) % 5;

        moved[y + 5 * next_y] = rotate(lanes[x + 5 * y], (step + 1) * (step + 2) / 2);
        x = y;
        y = next_y;
    }

    for (unsigned row = 0; row < 25; row += 5)
        for (unsigned x = 0; x < 5; x++)
            lanes[row + x] = moved[row + x] ^ (~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5]);
    lanes[0] ^= constant;
}

static void permute(Sponge *sponge) {
    uint8_t shift_register = 1;

    for (unsigned round = 0; round < ROUNDS; round++) {
        uint64_t constant = round_constant(&shift_register);

        if (round >= ROUNDS - ROUNDS_USED)
            keccak_round(sponge->lanes, constant);
    }
    sponge->position = 0;
}

static void mix_in(Sponge *sponge, size_t position, uint8_t byte) {
    sponge->lanes[position / 8] ^= (uint64_t)byte << (position % 8 * 8);
}

static void absorb(Sponge *sponge, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        mix_in(sponge, sponge->position++, bytes[i]);
        if (sponge->position == RATE)
            permute(sponge);
    }
}

int k12(const void *message, size_t size, const void *custom, uint8_t custom_size, uint8_t digest[K12_SIZE]) {
    const uint8_t custom_length[] = {custom_size, 1};
    Sponge sponge = {0};

    if (size + custom_size > K12_INPUT_MAX)
        return -EMSGSIZE;
    absorb(&sponge, message, size);
    absorb(&sponge, custom, custom_size);
    absorb(&sponge, custom_length, custom_size ? 2 : 1);
    mix_in(&sponge, sponge.position, 0x07);
    mix_in(&sponge, RATE - 1, 0x80);
    permute(&sponge);

    for (size_t i = 0; i < K12_SIZE; i++)
        digest[i] = (uint8_t)(sponge.lanes[i / 8] >> (i % 8 * 8));
    return 0;
}
