# The cpu device's own test programs, built plain, with sanitizers, and for Valgrind.

CPU_TEST_DIR := $(BUILD)/cpu-tests
CPU_TEST_CC ?= $(TOOL_CC)
CPU_TEST_SOURCES := $(wildcard host/cpu/*.c host/cpu/*/*.c) host/cpu/tests/src/inputs.c
CPU_TEST_HEADERS := $(wildcard host/cpu/*.h host/cpu/*/*.h host/cpu/tests/src/*.h) $(GOLDEN_HEADERS)
CPU_TEST_FLAGS_plain :=
CPU_TEST_FLAGS_sanitized := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
CPU_TEST_FLAGS_valgrind := -gdwarf-4 -DPQA_CPU_VALGRIND -idirafter /usr/include

define cpu_test_rules
$(CPU_TEST_DIR)/$(1)/%.o: %.c $(CPU_TEST_HEADERS) host/cpu/tests/tests.mk $(TOOLS_BUILD)
	@mkdir -p $$(@D)
	@$(CPU_TEST_CC) $(GOLDEN_CFLAGS) -g0 $(CPU_TEST_FLAGS_$(1)) -Ihost -Igolden -c $$< -o $$@

$(CPU_TEST_DIR)/$(1)/differential: $(CPU_TEST_DIR)/$(1)/host/cpu/tests/src/forge.o $(GOLDEN_OBJECTS)
$(CPU_TEST_DIR)/$(1)/smes_differential: $(GOLDEN_OBJECTS)
$(addprefix $(CPU_TEST_DIR)/$(1)/,differential smes_differential secrets): $(CPU_TEST_DIR)/$(1)/%: \
        $(CPU_TEST_DIR)/$(1)/host/cpu/tests/src/%.o $(CPU_TEST_SOURCES:%.c=$(CPU_TEST_DIR)/$(1)/%.o)
	@$(CPU_TEST_CC) $(CPU_TEST_FLAGS_$(1)) $$^ $(GOLDEN_LDLIBS) -o $$@
endef
$(foreach kind,plain sanitized valgrind,$(eval $(call cpu_test_rules,$(kind))))

TEST_NEEDS += $(addprefix $(CPU_TEST_DIR)/,plain/differential plain/secrets sanitized/differential)
TEST_NEEDS += $(addprefix $(CPU_TEST_DIR)/,plain/smes_differential sanitized/smes_differential)

# ML-KEM is OpenSSL's code, which rightly branches on the public seed that it derives from a secret.
CONSTANT_TIME_SETS := $(filter-out ml-kem-%,$(sort $(basename $(notdir $(wildcard vectors/*/*.rsp)))))

.PHONY: constant-time
constant-time: $(CPU_TEST_DIR)/valgrind/secrets ## check the cpu device with the system's Valgrind
	valgrind --quiet --error-exitcode=1 $< $(CONSTANT_TIME_SETS)
