build/gen/pqa_protocol_pkg.sv
build/gen/pqa_hppk_ids_pkg.sv
rtl/hppk-hls/pqa_hppk_hls.sv
