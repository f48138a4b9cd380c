build/gen/pqa_protocol_pkg.sv
build/gen/pqa_hqc_ids_pkg.sv
rtl/hqc/pqa_hqc.sv
