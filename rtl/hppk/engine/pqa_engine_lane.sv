// One lane of pqa_engine: a file of limbs with two read ports, and a multiply-accumulate. The
// outbox is a third copy of the words that may hold results, so that sending them takes no
// instruction.
//
// A port's number is its stage in pqa_engine's pipeline.
module pqa_engine_lane
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
  import pqa_mac_pkg::*;
(
    input  logic    clk_i,
    input  place_t  a_place0_i,
    input  place_t  b_place0_i,
    input  logic    a_from_file1_i,  // else a is a_is_one1_i
    input  logic    a_is_one1_i,
    input  logic    b_from_file1_i,  // else b is constant2_i
    input  limb_t   constant2_i,
    input  mac_op_e mac_op3_i,
    output limb_t   b3_o,
    input  logic    write7_i,
    input  logic    write_low7_i,
    input  logic    write_high7_i,
    input  place_t  d_place7_i,
    input  limb_t   bus7_i,          // zero with either of those two

    input  logic            result_read_i,
    input  outbox_address_t result_address_i,
    output limb_t           result_o           // three cycles later, and otherwise zero
);

  logic a_from_file2_q, a_is_one2_q, b_from_file2_q;
  logic write8_q, write_outbox8_q, write_low8_q, write_high8_q, result_read_q, result_unread_q;
  place_t [1:0] places1_q;
  place_t d_place8_q;
  outbox_address_t result_address_q;
  limb_t [1:0] read2;
  limb_t a3_q, low8, high8, bus8_q, written8, result;

  // The lanes lie far apart, so synthesis must not merge these with the other lanes'.
  (* keep *) always_ff @(posedge clk_i) begin
    places1_q[0]     <= a_place0_i;
    places1_q[1]     <= b_place0_i;
    a_from_file2_q   <= a_from_file1_i;
    a_is_one2_q      <= a_is_one1_i;
    b_from_file2_q   <= b_from_file1_i;
    write8_q         <= write7_i;
    write_outbox8_q  <= write7_i && !d_place7_i.offset[7];
    write_low8_q     <= write_low7_i;
    write_high8_q    <= write_high7_i;
    d_place8_q       <= d_place7_i;
    bus8_q           <= bus7_i;
    result_address_q <= result_address_i;
  end

  always_ff @(posedge clk_i) begin
    a3_q            <= a_from_file2_q ? read2[0] : limb_t'(a_is_one2_q);
    b3_o            <= b_from_file2_q ? read2[1] : constant2_i;
    result_read_q   <= result_read_i;
    result_unread_q <= !result_read_q;
    result_o        <= result_unread_q ? '0 : result;
  end

  assign written8 = write_low8_q ? low8 : write_high8_q ? high8 : bus8_q;

  // A block RAM has one port left to read with, so the file is held twice.
  for (genvar port = 0; port < 2; port++) begin : gen_port
    pqa_ram #(
        .Width(LimbBits),
        .AddressWidth($bits(place_t))
    ) u_file (
        .clk_i,
        .write_i        (write8_q),
        .write_address_i(d_place8_q),
        .write_data_i   (written8),
        .read_address_i (places1_q[port]),
        .read_data_o    (read2[port])
    );
  end

  pqa_ram #(
      .Width(LimbBits),
      .AddressWidth($bits(outbox_address_t))
  ) u_outbox (
      .clk_i,
      .write_i        (write_outbox8_q),
      .write_address_i({d_place8_q.quarter, d_place8_q.offset[6:0]}),
      .write_data_i   (written8),
      .read_address_i (result_address_q),
      .read_data_o    (result)
  );

  pqa_mac #(
      .DigitWidth(LimbBits / 4),
      .GuardWidth(GuardBits),
      .BiasLog2  (BiasLog2)
  ) u_mac (
      .clk_i,
      .op_i  (mac_op3_i),
      .a_i   (a3_q),
      .b_i   (b3_o),
      .limb_o(low8),
      .high_o(high8)
  );

endmodule
