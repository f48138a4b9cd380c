build/gen/pqa_protocol_pkg.sv
build/gen/pqa_rainbow_ids_pkg.sv
build/gen/pqa_rainbow_sets_pkg.sv
rtl/rainbow-i/pqa_rainbow_i.sv
