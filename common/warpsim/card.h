/**
 * @file card.h
 * @brief The card that warpsim simulates.
 */
#ifndef WARPSIM_CARD_H
#define WARPSIM_CARD_H

/**
 * @brief The compute capability that a file is compiled for, where 90 means `-arch=compute_90`,
 * unless its lab or its command line names another. make reads this line too.
 */
#define DEFAULT_TARGET 90

#endif
