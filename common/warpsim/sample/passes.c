#include "warpsim/sample/passes.h"

enum {
    WORDS_WATCHED = 16,
    // Two pointers that change places also rise once.
    LEAST_RISES = 3,
    LARGEST_SHIFT = 31,
};

/// The values that one word has had. Only a new highest counts, since a pass may take many
/// launches.
typedef struct rising_word {
    uint64_t highest, rises, factor;
    bool multiplies, counts; /**< Each rise has been by `factor`, or by adding 1. */
} rising_word;

static void note_value(rising_word *word, uint64_t value)
{
    if (value <= word->highest) return;
    if (word->highest) {
        if (!word->rises++) word->factor = value / word->highest;
        word->multiplies &= value == word->highest * word->factor;
        word->counts &= value == word->highest + 1;
    }
    word->highest = value;
}

void passes_note(pass_series *series, const launch *l)
{
    for (size_t i = 0; i < MIN(l->parameters.size / sizeof(uint32_t), WORDS_WATCHED); i++) {
        const uint64_t key[] = {(uintptr_t)l->code, i};
        uint64_t *number = table_at(&series->numbers, key, sizeof key);
        if (!*number) {
            LIST_PUSH(&series->words, (rising_word){.multiplies = true, .counts = true});
            *number = series->words.count;
        }
        uint32_t value;
        memcpy(&value, l->parameters.bytes + i * sizeof value, sizeof value);
        note_value(&series->words.items[*number - 1], value);
    }
}

uint64_t passes_reach(const pass_series *series)
{
    uint64_t reach = 0;
    LIST_EACH (word, &series->words) {
        if (word->rises < LEAST_RISES) continue;
        if (word->multiplies) reach = MAX(reach, word->highest * word->factor);
        if (word->counts) reach = MAX(reach, 2ULL << MIN(word->highest, LARGEST_SHIFT));
    }
    return reach;
}

void passes_free(pass_series *series)
{
    table_free(&series->numbers);
    LIST_FREE(&series->words);
}
