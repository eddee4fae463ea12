/**
 * @file writers.h
 * @brief What a class run writes about the whole class.
 */
#ifndef CLASS_WRITERS_H
#define CLASS_WRITERS_H

#include <stdio.h>

#include "grader/course/class/report/tally.h"

void write_grades(FILE *out, const tally *sums);
void write_moves(FILE *out, const tally *sums);
void write_class_page(FILE *out, const tally *sums);

/** @brief For the terminal: the counts, and each thing that an instructor must see to. */
void print_class_summary(const tally *sums);

#endif
