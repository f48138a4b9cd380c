# Compiles a model that Verilator has written. Run it in the model's folder, with MODEL= its prefix
# and OPT_FAST= the optimisation.
#
# Verilator's own makefile compiles dozens of files, and reads the same large headers for each. Two
# files take about half the CPU time: an optimised one for the code of every cycle, and a plain one
# for the code that only sets up or writes waves. With OPT_FAST=-O0, all goes into the plain one.

OPTIMISE := $(filter-out -O0,$(OPT_FAST))
override VK_OBJS := $(if $(OPTIMISE),optimised.o) plain.o
override VK_USER_OBJS :=
include $(MODEL).mk

EVERY_PART := $(VM_FAST) $(VM_USER_CLASSES) $(VM_SLOW)
OPTIMISED_PARTS := $(if $(OPTIMISE),$(filter-out $(MODEL)__Trace% $(VM_SLOW),$(EVERY_PART)))

optimised.cpp: $(OPTIMISED_PARTS:=.cpp)
plain.cpp: $(addsuffix .cpp,$(filter-out $(OPTIMISED_PARTS),$(EVERY_PART)))
optimised.cpp plain.cpp: $(MODEL).mk
	$(VERILATOR_INCLUDER) -DVL_INCLUDE_OPT=include $(filter %.cpp,$^) > $@

plain.o: override OPT_FAST := -O0
