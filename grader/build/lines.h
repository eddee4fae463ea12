/**
 * @file lines.h
 * @brief A text file that an author typed, read a line at a time, with errors that name the line.
 */
#ifndef GRADER_LINES_H
#define GRADER_LINES_H

typedef struct {
    const char *path; /**< Must outlive the reader. */
    int number;       /**< Of the line last returned. */
    char *text, *rest;
} line_reader;

/** @brief Gives up if the file cannot be read, or is over 1 MB. */
line_reader lines_open(const char *path);

/** @brief The next line without the spaces at its end, or NULL. It lasts until lines_close(). */
char *lines_next(line_reader *reader);

void lines_close(line_reader *reader);

/** @brief Gives up with a message about the line last returned. */
_Noreturn void lines_reject(const line_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/** @brief Cuts the spaces off both ends of @p text, in place. */
char *trimmed(char *text);

#endif
