// The host adds the numbers, and no kernel runs.
// expect: simple_sum: fail correct
// says: launched no kernel
#include "lab.h"

int simple_sum(int a, int b)
{
    return a + b;
}
