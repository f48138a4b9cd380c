build/gen/pqa_protocol_pkg.sv
rtl/hppk-hls/pqa_hppk_hls.sv
