// Adds to each row of a product what its kind calls for, and erases that:
//
//   RowU, RowV    e1 or e2, sampled here from their coins; for v also the message, decompressed
//   RowMessage    -v. The sum is -w, which compresses to the same bits as w
//   RowT          the NTT of e
//
// valid_i and row_i lead quad_i by AddendLead cycles. The sum follows quad_i by 3, with its marks.
module pqa_mlkem_addends
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic   clk_i,
    input sweep_t sweep_i,

    input word_write_t  noise_i,
    input seed_write_t  seed_i,
    input frame_write_t vector_i,
    input frame_write_t v_i,

    input  logic  valid_i,
    input  row_t  row_i,    // until next_o
    output logic  next_o,
    input  quad_t quad_i,   // zero between rows

    output logic      valid_o,
    output row_t      row_o,
    output position_t cycle_o,
    output quad_t     sum_o
);

  typedef struct packed {
    logic      valid;
    row_t      row;
    position_t cycle;
  } marks_t;

  // The stages at which the coins and the message are read, arrive, and are cut to one quad's bits.
  localparam int unsigned CoinsRead = 1, CoinsArrive = CoinsRead + ReadLatency;
  localparam int unsigned StoredRead = AddendLead - ReadLatency;
  localparam int unsigned Stages = AddendLead + 3;

  marks_t marks_q[1:Stages], early, late;
  position_t cycle_q;
  logic reads_noise_q, reads_message_q, reads_v_q, reads_error_q, unused;

  assign early = marks_q[CoinsRead];
  assign late = marks_q[StoredRead];
  assign unused = ^{early, late, noise_i.address[7], vector_i, v_i};
  assign valid_o = marks_q[Stages].valid;
  assign row_o = marks_q[Stages].row;
  assign cycle_o = marks_q[Stages].cycle;

  always_ff @(posedge clk_i) begin
    cycle_q <= valid_i ? cycle_q + 1'b1 : '0;
    next_o <= valid_i && cycle_q == 6'd62;
    marks_q[1] <= '{valid: valid_i, row: row_i, cycle: cycle_q};
    for (int stage = 2; stage <= Stages; stage++) marks_q[stage] <= marks_q[stage-1];

    reads_noise_q <= valid_i && row_i.kind inside {RowU, RowV};
    reads_message_q <= valid_i && row_i.kind == RowV;
    reads_v_q <= marks_q[StoredRead-1].valid && marks_q[StoredRead-1].row.kind == RowMessage;
    reads_error_q <= marks_q[StoredRead-1].valid && marks_q[StoredRead-1].row.kind == RowT;
  end

  // The halves alternate: bit 0 of the cycle is the half, and the other five count its quads.
  word_t coins, message;
  quad_t minus_v, error;
  logic [2:0] polynomial;

  assign polynomial = early.row.kind == RowV ? 3'(early.row.last_column) + 1'b1 : 3'(early.row.index);

  pqa_mlkem_memory #(
      .OffsetWidth(7),
      .Depth      (Depth)
  ) u_coins (
      .clk_i,
      .sweep_i,
      .write_i       (noise_i.valid),
      .write_region_i(noise_i.owner),
      .write_offset_i(noise_i.address[6:0]),
      .write_data_i  (noise_i.data),
      .read_i        (reads_noise_q),
      .erase_i       (early.cycle[2:1] == '1),
      .read_region_i (early.row.owner),
      .read_offset_i ({polynomial, early.cycle[0], early.cycle[5:3]}),
      .data_o        (coins)
  );

  pqa_mlkem_seeds #(
      .Depth (Depth),
      .Reader('{addends: 1'b1, default: 1'b0})
  ) u_message (
      .clk_i,
      .sweep_i,
      .bus_i  (seed_i),
      .read_i (reads_message_q),
      .erase_i(early.cycle[4:1] == '1),
      .slot_i (slot_of(early.row.owner)),
      .seed_i (SeedMessage),
      .index_i({early.cycle[0], early.cycle[5]}),
      .data_o (message)
  );

  // These two are read in the order in which they were written.
  pqa_mlkem_memory #(
      .Width      ($bits(quad_t)),
      .OffsetWidth($bits(position_t)),
      .Depth      (Depth)
  ) u_v (
      .clk_i,
      .sweep_i,
      .write_i       (v_i.valid),
      .write_region_i(v_i.frame.owner),
      .write_offset_i(v_i.cycle),
      .write_data_i  (v_i.operand.quad),
      .read_i        (reads_v_q),
      .erase_i       (1'b1),
      .read_region_i (late.row.owner),
      .read_offset_i (late.cycle),
      .data_o        (minus_v)
  );

  pqa_mlkem_memory #(
      .Width      ($bits(quad_t)),
      .OffsetWidth($bits(column_t) + $bits(position_t)),
      .Depth      (Depth)
  ) u_error (
      .clk_i,
      .sweep_i,
      .write_i       (vector_i.valid && vector_i.frame.kind == FrameError),
      .write_region_i(vector_i.frame.owner),
      .write_offset_i({vector_i.frame.column, vector_i.cycle}),
      .write_data_i  (vector_i.operand.quad),
      .read_i        (reads_error_q),
      .erase_i       (1'b1),
      .read_region_i (late.row.owner),
      .read_offset_i ({late.row.index, late.cycle}),
      .data_o        (error)
  );

  logic [15:0] quad_coins_q, message_bits_q;
  quad_t addend_q, quad_q;

  always_ff @(posedge clk_i) begin
    quad_coins_q <= coins[16*marks_q[CoinsArrive].cycle[2:1]+:16];
    message_bits_q <= message[16*marks_q[CoinsArrive].cycle[4:3]+:16];
    quad_q <= quad_i;
  end

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    logic [1:0] plus_q, minus_q;
    logic message_bit_q;
    coefficient_t noise_q;

    always_ff @(posedge clk_i) begin
      plus_q <= ones(3'(quad_coins_q[4*i+:2]));
      minus_q <= ones(3'(quad_coins_q[4*i+2+:2]));
      message_bit_q <= message_bits_q[{marks_q[CoinsArrive+1].cycle[2:1], 2'(i)}];
      noise_q <= noise_value(plus_q, minus_q, message_bit_q);
      addend_q[i] <= noise_q | minus_v[i] | error[i];
    end

    pqa_mlkem_adder u_adder (
        .clk_i,
        .a_i     (quad_q[i]),
        .b_i     (addend_q[i]),
        .result_o(sum_o[i])
    );
  end

endmodule
