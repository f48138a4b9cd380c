build/gen/pqa_protocol_pkg.sv
build/gen/pqa_mlkem_ids_pkg.sv
rtl/mlkem/pqa_mlkem.sv
