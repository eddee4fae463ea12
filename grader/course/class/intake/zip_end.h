/**
 * @file zip_end.h
 * @brief Notices a zip whose download stopped early.
 *
 * libarchive finds a zip's index by searching back from the end. In a download that is cut short
 * it may find the index of a student's own zip, and take that one student for the whole class.
 */
#ifndef CLASS_ZIP_END_H
#define CLASS_ZIP_END_H

#include <stdbool.h>

/** @brief Whether @p file starts as a zip, but has no closing record of its own. */
bool zip_is_cut_short(int file);

#endif
