build/gen/pqa_protocol_pkg.sv
build/gen/pqa_hppk_ids_pkg.sv
build/gen/pqa_isa_pkg.sv
// The sets use this package, which cannot be seen before they are generated.
rtl/common/shell/pqa_shell_pkg.sv
build/gen/pqa_hppk_sets_pkg.sv
build/gen/pqa_hppk_rom.sv
rtl/hppk/pqa_hppk.sv
