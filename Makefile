# Graded CUDA labs. `make help` lists the commands.
# make only builds. It leaves the rest to one program, whose source starts at grader/main.c.

.DEFAULT_GOAL := help

# `clean` and `update` change the files that make has just listed, so the goals beside them start afresh.
ifneq ($(and $(filter clean update,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)
.PHONY: $(MAKECMDGOALS)
$(firstword $(MAKECMDGOALS)): ; @for goal in $(MAKECMDGOALS); do MAKELEVEL=0 $(MAKE) --no-print-directory $$goal || exit; done
$(filter-out $(firstword $(MAKECMDGOALS)),$(MAKECMDGOALS)): ; @:
else
# `make lab3` and `make grade` are run after each edit, so they skip the rules for tests and handouts.
BEYOND_LOOP := $(filter-out lab% grade,$(or $(MAKECMDGOALS),help))
include $(addprefix common/make/,base.mk warpsim.mk $(if $(BEYOND_LOOP),warpsim-tests.mk))
include $(addprefix grader/make/,harness.mk card.mk program.mk commands.mk $(if $(BEYOND_LOOP),docs.mk extra-tests.mk))
include $(if $(BEYOND_LOOP),common/make/test.mk)
$(call in_order,$(READY) $(filter-out $(BUILD)/%,$(MAKECMDGOALS)))
endif
