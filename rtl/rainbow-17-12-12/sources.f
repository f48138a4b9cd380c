build/gen/pqa_protocol_pkg.sv
build/gen/pqa_rainbow_ids_pkg.sv
build/gen/pqa_rainbow_sets_pkg.sv
rtl/rainbow-17-12-12/pqa_rainbow_17_12_12.sv
