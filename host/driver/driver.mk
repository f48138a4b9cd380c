# The driver alone, compiled as firmware would: for a 32-bit RISC-V with no C library.

DRIVER_SOURCES := $(wildcard host/driver/*.c)
# -nostdlibinc leaves only the compiler's own headers, so one of a C library cannot be included.
DRIVER_RV32_CC = $(TOOLS)/fuzz/bin/clang-22 --target=riscv32-unknown-elf -march=rv32im -std=c11 -Os \
    -ffreestanding -nostdlibinc -Wall -Wextra -Wpedantic -Wconversion -Wvla -Werror -Ihost -I$(GEN)

DRIVER_RV32_OBJECTS := $(DRIVER_SOURCES:host/driver/%.c=$(BUILD)/driver/%.o)
$(DRIVER_RV32_OBJECTS): $(BUILD)/driver/%.o: host/driver/%.c $(wildcard host/driver/*.h) \
        host/driver/driver.mk $(API_GENERATED) $(TOOLS)/fuzz.done
	@mkdir -p $(@D)
	@$(DRIVER_RV32_CC) -c $< -o $@

# The example of the manual, as it is printed there.
$(BUILD)/driver/example.o: docs/integrate/driver.md $(DRIVER_RV32_OBJECTS)
	@sed -n '/^```c$$/,/^```$$/{/^```/d;p}' $< | $(DRIVER_RV32_CC) -x c -c - -o $@

.PHONY: driver-rv32
driver-rv32: $(DRIVER_RV32_OBJECTS) $(BUILD)/driver/example.o $(TOOLS_BUILD) ## compile the driver for RV32IM, and print its size
	@$(TOOL_PREFIX)/bin/x86_64-conda-linux-gnu-size -t $(filter %.o,$^)

TEST_NEEDS += $(DRIVER_RV32_OBJECTS) $(BUILD)/driver/example.o
