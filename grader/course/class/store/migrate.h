/**
 * @file migrate.h
 * @brief Opens a run from before there was `received/`, by making a record of each row of
 * grades.csv.
 */
#ifndef CLASS_MIGRATE_H
#define CLASS_MIGRATE_H

#include "grader/build/lab.h"

/** @brief Does nothing to a run that is new, or that has been through it. It only adds files. */
void migrate_run(const char *report, const lab *which);

#endif
