// One lane of pqa_engine: a file of limbs with two read ports, and a multiply-accumulate.
//
// A port's number is its stage in pqa_engine's pipeline.
module pqa_engine_lane
  import pqa_isa_pkg::*;
  import pqa_mac_pkg::*;
(
    input  logic     clk_i,
    input  address_t a_address1_i,
    input  address_t b_address1_i,
    input  logic     a_from_file1_i,  // else a is a_is_one1_i
    input  logic     a_is_one1_i,
    input  logic     b_from_file1_i,  // else b is constant2_i
    input  limb_t    constant2_i,
    input  mac_op_e  mac_op3_i,
    output limb_t    b3_o,
    input  logic     write7_i,
    input  logic     write_sum7_i,    // else bus8_i
    input  address_t d_address8_i,
    input  limb_t    bus8_i
);

  logic a_from_file2_q, a_is_one2_q, b_from_file2_q, write8_q, write_sum8_q;
  limb_t [1:0] read2;
  limb_t a3_q, sum8, written8;

  // Each of these drives a limb of logic, so synthesis must not merge it with the other lanes'.
  (* keep *) always_ff @(posedge clk_i) begin
    a_from_file2_q <= a_from_file1_i;
    a_is_one2_q    <= a_is_one1_i;
    b_from_file2_q <= b_from_file1_i;
    write8_q       <= write7_i;
    write_sum8_q   <= write_sum7_i;
  end

  always_ff @(posedge clk_i) begin
    a3_q <= a_from_file2_q ? read2[0] : limb_t'(a_is_one2_q);
    b3_o <= b_from_file2_q ? read2[1] : constant2_i;
  end

  assign written8 = write_sum8_q ? sum8 : bus8_i;

  // A block RAM has one read port at this width, so the file is held twice.
  for (genvar port = 0; port < 2; port++) begin : gen_port
    pqa_ram #(
        .Width(LimbBits),
        .AddressWidth($bits(address_t))
    ) u_file (
        .clk_i,
        .write_i        (write8_q),
        .write_address_i(d_address8_i),
        .write_data_i   (written8),
        .read_address_i (port == 0 ? a_address1_i : b_address1_i),
        .read_data_o    (read2[port])
    );
  end

  pqa_mac #(
      .DigitWidth(LimbBits / 4),
      .GuardWidth(GuardBits),
      .BiasLog2  (BiasLog2)
  ) u_mac (
      .clk_i,
      .op_i  (mac_op3_i),
      .a_i   (a3_q),
      .b_i   (b3_o),
      .limb_o(sum8)
  );

endmodule
