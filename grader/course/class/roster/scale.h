/**
 * @file scale.h
 * @brief Reads how many points a gradebook's column is out of.
 *
 * The scale may stand in a row ("Points Possible"), in a column ("Maximum Grade") or in the heading
 * ("Lab 3 (10 pts)"). An export that should state it, and does not, is refused.
 */
#ifndef CLASS_SCALE_H
#define CLASS_SCALE_H

#include "grader/course/class/roster/layout.h"

typedef struct {
    double maximum;
    bool is_assumed; /**< Nothing states it, and nothing speaks against 100. */
    bool has_decimal_comma;
} scale;

/** @brief Whether the headings are those of Canvas, even with some of its columns removed. */
bool is_canvas_export(const sheet *book);

/** @brief The row that gives each column's points, wherever it is; 0 if there is none. */
size_t find_points_row(const sheet *book);

/**
 * @brief Gives up, and names the cause, if the scale is in doubt or is not one of points.
 * @param out_of What the instructor says that it is, or NULL.
 */
scale scale_of(const sheet *book, const layout *shape, const char *out_of);

#endif
