build/gen/pqa_protocol_pkg.sv
build/gen/pqa_hppk_ids_pkg.sv
build/gen/pqa_isa_pkg.sv
build/gen/pqa_hppk_sets_pkg.sv
build/gen/pqa_hppk_rom.sv
rtl/hppk/pqa_hppk.sv
