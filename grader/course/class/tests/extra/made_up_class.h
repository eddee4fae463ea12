/**
 * @file made_up_class.h
 * @brief A class of any size for lab 3.
 */
#ifndef CLASS_TESTS_MADE_UP_CLASS_H
#define CLASS_TESTS_MADE_UP_CLASS_H

#include "testing/timing.h"

/** @brief Fills `$SCRATCH/in`. Every file differs. One in four has a race, and one is slow. */
static inline void make_up_class(long students)
{
    const char *const edits[] = {"", "0,/__syncthreads();/s///", "s/BLOCK = 256/BLOCK = 128/",
                                 "s/<<<32, BLOCK/<<<1, BLOCK/"};
    timed("rm -rf $SCRATCH/in");
    for (long i = 0; i < students; i++)
        timed("to=$SCRATCH/in/student%ld && mkdir -p $to && sed -e '%s' -e '$a __device__ int "
              "student = %ld;' solutions/03-atomic-sum/answers/plain.cu >$to/lab3.cu",
              i, edits[i % 4], students + i);
}

#endif
