# `make` measures this machine's card, and writes records like those in h100/ to $(TO).
TO ?= ../../../../build/model
KERNELS := $(patsubst %.cu,$(TO)/%,$(sort $(wildcard kernels/*.cu)))
BENCHMARKS := $(addprefix $(TO)/microbenchmarks/,pipes on_chip latency bandwidth atomics launches \
    matrix_units walks)
COUNTERS := dram__bytes_read.sum dram__bytes_write.sum lts__t_sectors_srcunit_tex.sum \
    lts__t_sectors_srcunit_tex_op_read.sum l1tex__data_pipe_lsu_wavefronts.sum \
    sm__inst_executed.sum $(patsubst %,sm__inst_executed_pipe_%.sum,alu fma fp64 xu lsu) \
    sm__warps_active.avg.pct_of_peak_sustained_active gpu__time_duration.sum
each = for program in $(1); do timeout 120 $(2) $$program $(3) || exit; done
.NOTPARALLEL:
.PHONY: all programs card microbenchmarks times launches memcheck counters

all: card microbenchmarks times launches memcheck counters
programs:
	mkdir -p $(TO)/kernels $(TO)/microbenchmarks
	printf '%s\n' $(basename $(wildcard kernels/*.cu microbenchmarks/*.cu)) | \
	    xargs -P $$(nproc) -I{} nvcc -gencode arch=compute_90a,code=sm_90a -O2 --extended-lambda {}.cu -o $(TO)/{}
card: programs
	$(TO)/microbenchmarks/card occupancy >$(TO)/occupancy.tsv
	$(TO)/microbenchmarks/card >$(TO)/card.tsv
	printf 'toolkit\t%s\n' "$$(nvcc --version | grep release)" >>$(TO)/card.tsv
	for fact in driver_version clocks.max.sm clocks.max.memory power.limit; do \
	    printf '%s\t' $$fact; nvidia-smi -i 0 --format=csv,noheader --query-gpu=$$fact; done >>$(TO)/card.tsv
microbenchmarks: programs
	{ printf 'benchmark\tsettings\tunit\tmedian\tlow\thigh\n'; $(call each,$(BENCHMARKS)); } >$(TO)/$@.tsv
times: programs
	{ printf 'case\tset\tmedian_us\tlow_us\thigh_us\n'; $(call each,$(KERNELS),,all 21); } >$(TO)/$@.tsv
launches: programs
	{ printf 'case\tkernel\tgrid\tblock\tregisters\tshared_bytes\tlocal_bytes\n'; \
	    $(call each,$(KERNELS),,all); } >$(TO)/$@.tsv
memcheck: programs
	$(call each,$(KERNELS),compute-sanitizer --error-exitcode 1,all) >$(TO)/$@.txt
counters: launches
	$(call each,$(KERNELS),ncu --csv --print-units base --clock-control none --profile-from-start off \
	    --metrics $$(echo $(COUNTERS) | tr ' ' ,),all) >$(TO)/ncu.csv
	for name in $(COUNTERS); do \
	    { echo $$name; grep -F "\"$$name\"" $(TO)/ncu.csv | awk -F '"' '{ print $$(NF - 1) }' | tr -d ,; } >$(TO)/$$name; done
	cd $(TO) && cut -f 1,2 launches.tsv | paste - $(COUNTERS) >$@.tsv && rm $(COUNTERS)
