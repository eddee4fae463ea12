/**
 * @file search.h
 * @brief Watches a sample for what goes wrong only at large sizes. It fills in a `search_report`.
 */
#ifndef SAMPLE_SEARCH_H
#define SAMPLE_SEARCH_H

#include "warpsim/sample/ends.h"
#include "warpsim/sample/lazy.h"
#include "warpsim/sample/passes.h"

typedef struct {
    const lazy_memory *lazy;
    machine *machine;
    unsigned note;
    bool is_on, watches_counts;
    kernel_set studied;    /**< Their code has been looked at... */
    kernel_set converting; /**< ...and these make integers of floats. */
    kernel_set doubtful;   /**< Some launch of theirs did not run as it was meant to. */
    pass_series passes;
    search_report report;
} fault_search;

void search_attach(fault_search *search, const lazy_memory *lazy, machine *m);
void search_free(fault_search *search);

/** @brief Forgets the last trial. The search is idle unless the plan has `elements`. */
void search_begin(fault_search *search, const sample_plan *plan);

/** @param is_sound Every block that was chosen has come to its end. */
void search_end_launch(fault_search *search, const launch *l, const end_search *ends,
                       bool is_sound);

/** @param is_cut_short The program was stopped before all its launches had been made. */
search_report search_result(const fault_search *search, bool is_cut_short);

#endif
