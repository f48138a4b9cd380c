# The LiteX SoC: its models, its firmware and its bitstream. docs/integrate/litex.md is the manual.

TOOLS_LITEX := $(TOOLS)/litex.done
$(TOOLS_LITEX): $(TOOLS_BUILD)

LITEX := $(BUILD)/litex
LITEX_LINKS := mmio dma
LITEX_SOURCES = $(TOOLS_LITEX) $(RTL_GENERATED) $(REGISTERS_GENERATED)
# Every build of the SoC has the same addresses, so all firmware takes them from this one.
LITEX_MAP := $(LITEX)/mlkem-mmio

# ---- Models ----

# $(call litex_soc_rules,core,link)
define litex_soc_rules
$(LITEX)/$(1)-$(2)/model.f: litex_soc/accelerator.py litex_soc/example.py flow/soc.py \
        $(wildcard rtl/soc/*.sv) rtl/$(1)/sources.f $(LITEX_SOURCES)
	@$(PYTHON) -m litex_soc.example --core $(1) --link $(2) --into $$(@D)

$(LITEX)/$(1)-$(2)/model/Vpqa_soc.mk: $(LITEX)/$(1)-$(2)/model.f $(wildcard rtl/common/stream/*.sv) \
        litex_soc/pqa_wishbone_dma.sv litex_soc/simulator/soc.vlt litex_soc/simulator/pqa_core_stand_in.sv
	@echo "litex: building the model of the SoC with $(1) and $(2)"
	@rm -rf $$(@D)
	@verilator --cc --quiet -O3 --no-timing --no-assert -Wno-fatal -Wno-lint -Wno-style -Wno-COMBDLY \
	    -Wno-INITIALDLY --output-split 0 --timescale 1ns/1ps --top-module pqa_soc -Mdir $$(@D) \
	    litex_soc/simulator/soc.vlt -f $$<

$(LITEX)/$(1)-$(2)/model/Vpqa_soc__ALL.a: $(LITEX)/$(1)-$(2)/model/Vpqa_soc.mk
	+@$$(MAKE) -s -C $$(@D) -f $$(<F) CXX=$(TOOL_CXX) AR=$(TOOL_AR) OPT_FAST=-O1 $$(@F) >/dev/null

$(LITEX)/$(1)-$(2)/simulator: litex_soc/simulator/simulator.cpp $(LITEX)/$(1)-$(2)/model/Vpqa_soc__ALL.a \
        $(call sim_objects,$(1)) $(call host_objects,release,host/lib/error.c)
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(SIM_WARNINGS) -iquote sim -iquote host -iquote host/lib -Ihost/include \
	    -I$(GEN) -isystem $$(@D)/model -DPQA_CORE=$(subst -,_,$(1)) $$^ $(SIM_LDLIBS) -o $$@
endef
$(foreach core,$(CORES),$(foreach link,$(LITEX_LINKS),$(eval $(call litex_soc_rules,$(core),$(link)))))

# ---- Firmware ----

FIRMWARE := $(LITEX)/firmware
FIRMWARE_INCLUDES = -iquote litex_soc/firmware -Ihost -I$(GEN) -I$(LITEX_MAP) -I$(FIRMWARE)
FIRMWARE_CC = $(TOOLS)/fuzz/bin/clang-22 --target=riscv32-unknown-elf -march=rv32im_zicsr_zifencei \
    -ffreestanding -fbuiltin -nostdlibinc -ffunction-sections -fdata-sections -Wall -Wextra -Werror \
    $(FIRMWARE_INCLUDES) -I$(FIRMWARE)/libc
# $(call firmware_link,arguments). lld's own binary output ignores where data is loaded.
firmware_link = $(TOOLS)/litex/bin/ld.lld --gc-sections $(1) -o $(@:.bin=.elf) && \
    $(TOOL_PREFIX)/bin/x86_64-conda-linux-gnu-objcopy -I elf32-little -O binary $(@:.bin=.elf) $@
FIRMWARE_NEEDS := $(wildcard litex_soc/firmware/*.h host/driver/*.h) litex_soc/litex.mk \
    $(LITEX_MAP)/model.f $(FIRMWARE)/libc/string.h $(TOOLS)/fuzz.done
# The software is built at each of these, and `make litex` prints them all.
FIRMWARE_LEVELS := Os O2 O3

$(FIRMWARE)/libc/string.h:
	@mkdir -p $(@D) && echo '#include "soc_runtime.h"' > $@

# $(call firmware_objects,variant,sources)
firmware_objects = $(patsubst %,$(FIRMWARE)/$(1)/%.o,$(2))

# $(call firmware_variant,name,options)
define firmware_variant
$(FIRMWARE)/$(1)/%.o: % $(FIRMWARE_NEEDS)
	@mkdir -p $$(@D)
	@$$(FIRMWARE_CC) $(2) $$(FIRMWARE_OPTIONS) -c $$< -o $$@
endef
$(foreach level,$(FIRMWARE_LEVELS),$(eval $(call firmware_variant,$(level),-$(level) -I$(FIRMWARE)/ml-kem-768)))
$(eval $(call firmware_variant,uncached,-Os -DSOC_UNCACHED_OUTPUTS -I$(FIRMWARE)/ml-kem-768))
$(eval $(call firmware_variant,hqc,-Os -I$(FIRMWARE)/hqc-1))

FIRMWARE_RUNTIME := $(call firmware_objects,Os,litex_soc/firmware/start.S litex_soc/firmware/soc_runtime.c)
# Or the compiler would turn the loop of memcpy() into a call of it.
$(FIRMWARE_RUNTIME): FIRMWARE_OPTIONS := -fno-builtin
EXCHANGE_SOURCES := litex_soc/firmware/exchange.c litex_soc/firmware/kem_on_core.c
SOFTWARE_SOURCES := litex_soc/firmware/exchange.c litex_soc/firmware/kem_in_software.c \
    host/cpu/keccak/sponge.c host/cpu/keccak/permutations.c host/cpu/public.c
# Inlined, the Keccak's two rounds would overflow the instruction cache, and slow the software.
$(FIRMWARE_LEVELS:%=$(FIRMWARE)/%/host/cpu/keccak/permutations.c.o): FIRMWARE_OPTIONS := -Dalways_inline=noinline
LITEX_CHECKS := litex_soc/tests/faults.c

$(FIRMWARE)/%/known_exchange.h: litex_soc/constants.py $(wildcard vectors/mlkem/* vectors/hqc/*) $(TOOLS_BUILD)
	@$(PYTHON) -m litex_soc.constants $@ --exchange $*
$(foreach variant,$(FIRMWARE_LEVELS) uncached,$(call firmware_objects,$(variant),$(sort $(EXCHANGE_SOURCES) \
    $(SOFTWARE_SOURCES) $(LITEX_CHECKS)))): $(FIRMWARE)/ml-kem-768/known_exchange.h
$(call firmware_objects,hqc,$(EXCHANGE_SOURCES)): $(FIRMWARE)/hqc-1/known_exchange.h
$(FIRMWARE_LEVELS:%=$(FIRMWARE)/%/litex_soc/firmware/kem_in_software.c.o): $(AWS_LC_SOURCES)

$(FIRMWARE)/boot_payload.bin: $(call firmware_objects,Os,litex_soc/firmware/boot_payload.S)
	@$(call firmware_link,$<)
$(FIRMWARE)/signed_image.h: $(FIRMWARE)/boot_payload.bin litex_soc/constants.py $(GOLDEN_LIB)
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m litex_soc.constants $@ --sign $<
$(call firmware_objects,Os,litex_soc/firmware/boot.c): $(FIRMWARE)/signed_image.h

# $(call firmware_program,name,objects)
define firmware_program
$(FIRMWARE)/$(1).bin: litex_soc/firmware/firmware.ld $(FIRMWARE_RUNTIME) $(2)
	@$$(call firmware_link,-L $(LITEX_MAP) -T $$^)
endef
# $(call firmware_on_core,name,variant,sources) makes NAME-direct.bin and NAME-queue.bin.
firmware_on_core = $(foreach way,direct queue,$(eval $(call firmware_program,$(1)-$(way), \
    $(call firmware_objects,$(2),$(3) litex_soc/firmware/core_$(way).c) \
    $(call firmware_objects,Os,$(DRIVER_SOURCES)))))

$(call firmware_on_core,exchange,Os,$(EXCHANGE_SOURCES))
$(call firmware_on_core,exchange-uncached,uncached,$(EXCHANGE_SOURCES))
$(call firmware_on_core,exchange-hqc,hqc,$(EXCHANGE_SOURCES))
$(call firmware_on_core,boot,Os,litex_soc/firmware/boot.c)
$(call firmware_on_core,identify,Os,litex_soc/firmware/identify.c)
$(call firmware_on_core,faults,Os,$(LITEX_CHECKS))
$(foreach level,$(FIRMWARE_LEVELS),$(eval $(call firmware_program,software-$(level), \
    $(call firmware_objects,$(level),$(SOFTWARE_SOURCES)))))

# ---- Targets ----

.PHONY: litex litex-exchange litex-boot litex-sources litex-bitstream

LITEX_EXCHANGE := $(LITEX_LINKS:%=$(LITEX)/mlkem-%/simulator) \
    $(patsubst %,$(FIRMWARE)/exchange-%.bin,direct uncached-direct queue)
LITEX_SOFTWARE := $(FIRMWARE_LEVELS:%=$(FIRMWARE)/software-%.bin)
LITEX_BOOT := $(LITEX)/mldsa-dma/simulator $(FIRMWARE)/boot-direct.bin

litex: $(LITEX_EXCHANGE) $(LITEX_SOFTWARE) $(LITEX_BOOT) ## simulate a RISC-V SoC: litex-exchange, then litex-boot
	@$(MAKE) litex-exchange
	@$(MAKE) litex-boot

# $(call litex_row,title,link,firmware,option)
litex_row = printf '%-24s' "$(1)" && $(LITEX)/mlkem-$(2)/simulator $(FIRMWARE)/$(3).bin $(4)

# bench/report/soft_cpu.py reads this table.
litex_table = \
    printf '%-24s%22s%22s%22s\n' "simulated CPU cycles" keygen encaps decaps && \
    printf '%-24s%11s%11s%11s%11s%11s%11s\n' "" cold warm cold warm cold warm && \
    $(call litex_row,DMA to uncached RAM,dma,exchange-uncached-direct) && \
    $(call litex_row,DMA to cached RAM,dma,exchange-direct) && \
    $(call litex_row,registers,mmio,exchange-direct) && \
    $(call litex_row,registers with a queue,mmio,exchange-queue) && \
    for level in $(FIRMWARE_LEVELS); do \
        $(call litex_row,software at -$$level,mmio,software-$$level,--stop-core) || exit; done

litex-exchange: $(LITEX_EXCHANGE) $(LITEX_SOFTWARE)
	@$(litex_table)

litex-boot: $(LITEX_BOOT)
	@echo "A signed boot on a simulated VexRiscv"
	@$(LITEX_BOOT)

litex-sources: $(LITEX_SOURCES) $(TOOLS_FPGA) ## prepare this checkout for your own LiteX SoC

LINK ?= dma
LITEX_PROGRAM = $(or $(PROGRAM),$(if $(filter mlkem,$(CORE)),exchange,$(if $(filter mldsa,$(CORE)),boot,identify)))
litex-bitstream: litex-sources $(SPREADER) $(FIRMWARE)/$(LITEX_PROGRAM)-direct.bin ## route the RISC-V SoC with CORE= for the ULX3S, [LINK=] [MHZ=] [SEED=]
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m litex_soc.ulx3s --core '$(CORE)' --link '$(LINK)' \
	    --firmware $(lastword $^) --work $(BUILD)/fpga \
	    --into $(LITEX)/ulx3s $(if $(MHZ),--mhz '$(MHZ)') $(if $(SEED),--seed '$(SEED)')

# ---- Tests and lint ----

lint-python: $(TOOLS_LITEX)
TEST_NEEDS += $(LITEX_EXCHANGE) $(FIRMWARE)/faults-direct.bin \
    $(LITEX_LINKS:%=$(LITEX)/hqc-%/simulator) $(FIRMWARE)/exchange-hqc-direct.bin

LITEX_LINT_C := $(addprefix lint-tidy/,$(wildcard litex_soc/*/*.c))
$(LITEX_LINT_C): $(FIRMWARE)/ml-kem-768/known_exchange.h $(FIRMWARE)/signed_image.h $(AWS_LC_SOURCES)
$(LITEX_LINT_C): LINT_FLAGS = --target=riscv32-unknown-elf -ffreestanding -nostdlibinc -Wall -Wextra \
    $(FIRMWARE_INCLUDES) -I$(FIRMWARE)/libc -I$(FIRMWARE)/ml-kem-768
lint-tidy/litex_soc/simulator/simulator.cpp: $(LITEX_MAP)/model/Vpqa_soc.mk
lint-tidy/litex_soc/simulator/simulator.cpp: LINT_FLAGS += -isystem $(LITEX_MAP)/model

.PHONY: lint-litex
lint-rtl: lint-litex
lint-litex: $(TOOLS_BUILD)
	@for has_kdi in 0 1; do verilator --quiet --lint-only -Wall -y rtl/soc -y rtl/common/stream \
	    "-GHasKdi=1'b$$has_kdi" litex_soc/pqa_wishbone_dma.sv || exit; done
