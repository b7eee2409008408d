/* Counts the positions of Connect Four on 5 by 4 and finds its value, with bitboards and one hash table. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 5, HEIGHT = 4, STRIDE = HEIGHT + 1, BITS = 23 };
static uint32_t *table, count; /* a position's key, and its value + 2 in the two lowest bits */

static int has_four(uint32_t discs) {
    const int steps[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    for (int i = 0; i < 4; i++) {
        uint32_t pairs = discs & discs >> steps[i];
        if (pairs & pairs >> 2 * steps[i]) return 1;
    }
    return 0;
}

static int value(uint32_t own, uint32_t all) {
    uint32_t key = own + all + 1, slot = key * 2654435761u >> (32 - BITS);
    for (; table[slot]; slot = (slot + 1) & ((1u << BITS) - 1))
        if (table[slot] >> 2 == key) return (int)(table[slot] & 3) - 2;
    table[slot] = key << 2;
    count++;
    int best = -2;
    if (has_four(own ^ all)) best = -1;
    else
        for (int file = 0; file < WIDTH; file++)
            if (!(all >> (file * STRIDE + HEIGHT - 1) & 1)) {
                int worth = -value(own ^ all, all | (all + (1u << file * STRIDE)));
                if (worth > best) best = worth;
            }
    if (best == -2) best = 0;
    table[slot] |= best + 2;
    return best;
}

int main(void) {
    table = calloc(1u << BITS, sizeof *table);
    int worth = value(0, 0);
    printf("{\"count\": %u, \"value\": %d}\n", count, worth);
}
