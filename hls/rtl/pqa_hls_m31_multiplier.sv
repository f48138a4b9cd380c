// pqa_m31_multiplier, from hls/kernels/m31.x.
module pqa_hls_m31_multiplier
  import pqa_m31_pkg::*;
(
    input  logic     clk_i,
    input  element_t a_i,
    input  element_t b_i,
    output element_t product_o
);

  if (pqa_xls_m31_multiply_pkg::Latency != MultiplierLatency) begin : g_bad_depth
    $error("The depth of m31_multiply in hls/catalogue.py must be MultiplierLatency");
  end

  pqa_xls_m31_multiply u_kernel (
      .clk(clk_i),
      .a  (a_i),
      .b  (b_i),
      .out(product_o)
  );

endmodule
