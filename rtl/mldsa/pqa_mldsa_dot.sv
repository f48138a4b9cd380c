// Four columns of a row of the matrix times four entries of a vector, in the NTT's domain and
// divided by 2^23, after DotLatency cycles.
//
// A longer row is two frames with no gap. With the second comes adds_i, which adds the sum that was
// made 64 cycles earlier. Only sums marked by valid_i leave. Zeros at the inputs wipe the unit.
module pqa_mldsa_dot
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_transform_pkg::*;
(
    input  logic              clk_i,
    input  logic              halt_i,
    input  logic              valid_i,
    input  logic              adds_i,
    input  quad_t [Banks-1:0] a_i,
    input  quad_t [Banks-1:0] b_i,
    output logic              valid_o,
    output quad_t             quad_o
);

  localparam int unsigned AddendLag = 3;
  // A frame, less the way from the addend's register to the sum's, and the read's two registers.
  localparam position_t Wait = position_t'(64 - (DotLatency - AddendLag) - 2);

  quad_t sum, sum_q, earlier, addend_q;
  position_t write_q, read_q;
  logic [DotLatency-1:1] valid_q;
  logic [AddendLag-1:1] adds_q;
  logic halt_q;

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    pqa_mldsa_dot_lane u_lane (
        .clk_i,
        .a_i     ({a_i[3][i], a_i[2][i], a_i[1][i], a_i[0][i]}),
        .b_i     ({b_i[3][i], b_i[2][i], b_i[1][i], b_i[0][i]}),
        .addend_i(addend_q[i]),
        .sum_o   (sum[i])
    );
  end

  pqa_ram #(
      .Width       ($bits(quad_t)),
      .AddressWidth($bits(position_t))
  ) u_sums (
      .clk_i,
      .write_i        (1'b1),
      .write_address_i(write_q),
      .write_data_i   (sum_q),
      .read_address_i (read_q),
      .read_data_o    (earlier)
  );

  always_ff @(posedge clk_i) begin
    {valid_o, valid_q} <= {valid_q, valid_i};
    adds_q <= {adds_q[1], adds_i && !halt_i};
    addend_q <= adds_q[AddendLag-1] ? earlier : '0;
    sum_q <= sum;
    quad_o <= valid_q[DotLatency-1] ? sum : '0;

    // The pointers run during a halt, to wipe the RAM, and start afresh as it ends.
    halt_q <= halt_i;
    write_q <= halt_q && !halt_i ? Wait : write_q + 1'b1;
    read_q <= halt_q && !halt_i ? '0 : read_q + 1'b1;
  end

endmodule
