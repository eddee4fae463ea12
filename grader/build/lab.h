/**
 * @file lab.h
 * @brief The labs that this checkout has.
 */
#ifndef GRADER_LAB_H
#define GRADER_LAB_H

#include <stdint.h>

#include "grader/sandbox/command.h"

/** @brief In a lab's folder: the chart of its solutions on a card, which `make tables` draws. */
#define LADDER_CHART "figures/ladder.svg"

typedef struct {
    int number;
    char *name;     /**< Its folder under labs/ and solutions/, such as "03-atomic-sum". */
    char *contract; /**< The text of its lab.h. */
} lab;

typedef LIST(lab) lab_list;

/** @brief Every labs/NN-name that has a lab.h, in order. */
const lab_list *all_labs(void);

/** @brief The lab that "3", "03", "lab3" or "03-atomic-sum" names, or NULL. */
const lab *lab_find(const char *name);

/** @brief As lab_find(), but gives up if there is none. */
const lab *lab_named(const char *name);

/** @brief The names of the functions that its spec describes, in order. */
words lab_functions(const lab *which);

/** @brief Notes that `make labN` ran, and tells when it last did (0 if never). */
void lab_mark_built(const lab *which);
double lab_last_built(const lab *which);

/** @brief When a file last changed, in seconds; 0 if it is absent. */
double time_modified(const char *path);

#endif
