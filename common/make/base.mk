# Flags and rules that every part shares. Paths are relative, so the checkout's own may hold a space.

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
# Every core is used, unless the command line or an outer make says otherwise.
MAKEFLAGS += --no-builtin-rules --no-print-directory \
    $(shell [[ $${MAKEFLAGS:-} =~ jobserver|-j1 ]] || echo -j$$(nproc))
override BUILD := build

# Only what the user typed is checked: neither the environment, nor what an outer make passes down.
TYPED := $(foreach name,$(.VARIABLES),$(if $(findstring command,$(origin $(name))),$(name)))
MISSPELT := $(and $(filter 0,$(MAKELEVEL)),$(strip $(TYPED)),$(shell \
    awk -v typed='$(subst ',,$(TYPED))' -v goals='$(subst ',,$(MAKECMDGOALS))' -f common/make/variables.awk common/make/variables.txt))
$(if $(MISSPELT),$(error $(MISSPELT)))

# The program reads these from the environment. $(value) keeps make from expanding a `$` in one.
$(foreach name,FROM REPORT RUBRICS ROSTER COLUMN TO COURSE CACHE_FOLDER PRIVATE EARLIER, \
    $(eval override $(name) := $$(value $(name)))$(eval export $(name)))

# A students' copy has this file. There, no compiler's new warning may stop a build.
IS_RELEASE := $(wildcard .release)
CC := $(if $(filter default,$(origin CC)),gcc,$(CC))
# Full debugging information would slow the first build. CFLAGS="-O2 -g" gives it.
CFLAGS ?= -O2 -g1 -pipe
C_STANDARD := -std=c11 -D_GNU_SOURCE -Icommon -I.
C_WARNINGS := -Wall -Wextra $(if $(IS_RELEASE),,-Werror) -Wshadow -Wstrict-prototypes -Wmissing-prototypes
Q := $(if $(V),,@)

# A rule writes its file with `$(WRITE) command -o $(OUTPUT)`. The file gets its name only when it is
# whole, so a kill or a full disk leaves nothing that make would take as up to date.
WRITE = $(Q)[[ -d $(@D) ]] || mkdir -p $(@D);
DRAFT = $@.$$$$.draft~
OUTPUT = $(DRAFT) && mv -f $(DRAFT) $@ || { rm -f $(DRAFT); exit 1; }
COMPILE_TO_OUTPUT = -MMD -MP -MT $@ -MF $(DRAFT).d -c $< -o $(DRAFT) && mv -f $(DRAFT).d $@.d && : $(OUTPUT)

# $(call in_order,a b c) runs goals one after another, though each one is built in parallel.
in_order = $(eval earlier :=)$(foreach goal,$(1),$(if $(filter $(goal),$(earlier)),, \
    $(eval $(goal): | $(lastword $(earlier)))$(eval earlier += $(goal))))
%: ; $(if $(filter $@,$(MAKECMDGOALS)),$(error There is no `make $@`. `make help` lists the commands),@:)

# The toolkit is found by a recipe, so that `make setup lab3` uses what `setup` has just installed.
# The stamp changes only when the toolkit does.
TOOLKIT_STAMP := $(BUILD)/toolkit.txt
READY := $(filter setup,$(MAKECMDGOALS))
CUDA_INCLUDE = -isystem "$$(sed -n 's/^include //p' $(TOOLKIT_STAMP))"
RUN_NVCC = "$$(sed -n 's/^nvcc //p' $(TOOLKIT_STAMP))"
$(TOOLKIT_STAMP): FORCE | $(READY)
	$(WRITE) common/make/toolkit.sh record $(BUILD)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
$(BUILD)/obj/%.o: %.c common/make/base.mk | $(TOOLKIT_STAMP)
	$(WRITE) $(CC) $(C_STANDARD) $(C_WARNINGS) $(CFLAGS) $(EXTRA_CFLAGS) $(COMPILE_TO_OUTPUT)

$(BUILD)/lib/%.a:
	$(WRITE) rm -f $(DRAFT); $(AR) qcs $(DRAFT) $(filter %.o,$^) && : $(OUTPUT)

SUPPORT_LIB := $(BUILD)/lib/libsupport.a
$(SUPPORT_LIB): $(call objects,$(wildcard common/support/*.c))

# The compiler does not list a file that EMBED_TEXT() takes in, so x.c also depends on an x.css.
$(foreach style,$(shell find common grader -name '*.css'),$(eval $(call objects,$(style:.css=.c)): $(style)))

# A power cut can leave a file empty even after a rename. None that we build is, so those go.
-include $(shell find $(addprefix $(BUILD)/,obj lib bin sanitized/obj) -type f -not -name '*.draft~*' \
    $(if $(BEYOND_LOOP),,-not -regex '.*/\(tests\|sanitized\)/.*') \( -empty -delete -o -name '*.o.d' -print \) 2>/dev/null)

.PHONY: FORCE help setup doctor clean
HASH := \#

# A `##` line is for everyone, and a `###` line is left out of a students' copy.
## help: list these commands
help:
	@sed -n 's/^##$(if $(IS_RELEASE),,$(HASH)\?) //p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
	    sed -E 's/^([^: ]+( [^:]+)?): /make \1\t/; t; s/^ */\t/' | expand -t 24

## setup: install what is missing; `make setup test` or `make setup lint` adds what that needs
setup: ; $(Q)common/setup/setup.sh $(MAKECMDGOALS)

## doctor: name each thing that is missing, and its remedy
doctor: ; $(Q)+common/setup/doctor.sh $(MAKE) -s try-compiler

## clean: remove build/; your own files stay
clean: ; rm -rf $(BUILD)
