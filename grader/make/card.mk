# The solutions on a real card: their benchmark, and their tests. Both skip where there is no card.

CARD := $(BUILD)/card
CARD_ARCH := native
CARD_NVCC = $(RUN_NVCC) -O2 -arch=$(CARD_ARCH) -lineinfo
CARD_LABS := $(patsubst solutions/%/peer.cu,%,$(wildcard solutions/*/peer.cu))

# The benchmark's own build of the specs uses every core, since it works out answers at 2^28 elements.
$(CARD)/shared.o: $(wildcard common/spec/*.[ch] common/bench/*.[ch] common/harness/*.h labs/*/spec.c) $(TOOLKIT_STAMP)
	$(WRITE) $(CC) $(C_STANDARD) $(C_WARNINGS) $(CUDA_INCLUDE) -O3 -fopenmp -nostdlib -r $(filter %.c,$^) -o $(OUTPUT)
$(CARD)/same_bytes.o: common/bench/same_bytes.cu $(TOOLKIT_STAMP)
	$(WRITE) $(CARD_NVCC) -Icommon -c $< -o $(OUTPUT)

$(CARD)/find_gpu: common/setup/find_gpu.cu $(TOOLKIT_STAMP)
	$(WRITE) $(RUN_NVCC) -Wno-deprecated-gpu-targets $< -o $(OUTPUT)

# $(call card_rules,03-atomic-sum) links that lab's solution with its harness and its benchmark.
define card_rules
$(CARD)/$(1)/solution.o: $(wildcard solutions/$(1)/lab*.cu) labs/$(1)/lab.h $(TOOLKIT_STAMP)
	$$(WRITE) $$(CARD_NVCC) -Ilabs/$(1) -c $$< -o $$(OUTPUT)

$(CARD)/$(1)/bench.o: solutions/$(1)/peer.cu $(wildcard common/bench/*h common/spec/*.h) $(TOOLKIT_STAMP)
	$$(WRITE) $$(CARD_NVCC) -std=c++17 -Icommon -Ilabs/$(1) -c $$< -o $$(OUTPUT)

$(CARD)/$(1)/harness: $(CARD)/$(1)/solution.o $(call harness_link,$(1),gpu)
	$$(WRITE) $$(CARD_NVCC) $$^ -Xcompiler -rdynamic -lffi -o $$(OUTPUT)

$(CARD)/$(1)/bench: $(CARD)/$(1)/solution.o $(CARD)/$(1)/bench.o $(CARD)/shared.o $(CARD)/same_bytes.o \
                    $(BUILD)/lib/libharness_gpu.a $(SUPPORT_LIB)
	$$(WRITE) $$(CARD_NVCC) $$^ -Xcompiler -rdynamic -lffi -lgomp $$(call cublas_if_used,$(1)) -o $$(OUTPUT)
endef
$(foreach lab,$(CARD_LABS),$(eval $(call card_rules,$(lab))))

# A solution's own test programs, which include it. They exit 0 if all is well.
CARD_PROGRAMS := $(patsubst solutions/%.cu,$(CARD)/%,$(wildcard solutions/[0-9]*/tests/*.cu))
$(CARD_PROGRAMS): $(CARD)/%: solutions/%.cu $(wildcard solutions/*/lab*.cu) $(TOOLKIT_STAMP)
	$(WRITE) $(CARD_NVCC) -Icommon -Ilabs/$(firstword $(subst /, ,$*)) $< -o $(OUTPUT)

# These are expanded only in a recipe. The toolkit that `make setup` installs has no cuBLAS.
cublas_if_used = $(if $(shell grep -l library_cublas solutions/$(1)/peer.cu),\
                      -lcublas -Xlinker -rpath="$$(common/make/toolkit.sh lib)")
BENCHABLE = $(if $(shell test -e "$$(common/make/toolkit.sh include)/cublas_v2.h" && echo yes),\
                 $(CARD_LABS),$(foreach lab,$(CARD_LABS),$(if $(call cublas_if_used,$(lab)),,$(lab))))
say_unbenchable = $(foreach lab,$(filter-out $(BENCHABLE),$(CARD_LABS)),\
                      echo "$(lab): skipped; its peer is cuBLAS, which this toolkit lacks.";)

# $(call with_card,WHAT,COMMANDS)
with_card = if found=$$($(CARD)/find_gpu); then $(2); else echo "$(1): skipped; $$found"; fi

BENCHMARKS += bench-gpu
GPU_TESTS += test-gpu-solutions
.PHONY: bench-gpu test-gpu-solutions

# The programs are built in parallel under -j, but run one at a time.
bench-gpu: $(CARD)/find_gpu
	+$(Q)$(call with_card,GPU benchmark,\
	    $(say_unbenchable) $(MAKE) -s $(BENCHABLE:%=$(CARD)/%/bench); mkdir -p $(BUILD)/bench; \
	    for lab in $(BENCHABLE); do $(CARD)/$$lab/bench $(BUILD)/bench; done; \
	    echo "The data and charts are in $(BUILD)/bench.")

test-gpu-solutions: $(CARD)/find_gpu
	+$(Q)$(call with_card,Solutions on a GPU,\
	    $(say_unbenchable) $(MAKE) -s $(CARD_LABS:%=$(CARD)/%/harness) $(CARD_PROGRAMS) \
	        $(BENCHABLE:%=$(CARD)/%/bench); \
	    for program in $(CARD_PROGRAMS); do $$program; done; \
	    common/harness/tests/on-card.sh $(CARD_LABS:%=$(CARD)/%/harness); \
	    for lab in $(BENCHABLE); do $(CARD)/$$lab/bench --huge; done)
