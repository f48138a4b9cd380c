// A sparse polynomial times a dense one, modulo X^n - 1.
//
// The product is made in order, in windows of 224 bits. The lanes share the sparse operand's
// positions and each adds one a cycle, so a product takes ceil(n / 224) * ceil(weight / Lanes)
// cycles, whatever the operands. It never stalls. The bits of its last word beyond n mean nothing.
module pqa_hqc_multiplier
  import pqa_hqc_pkg::*;
  import pqa_hqc_lane_pkg::*;
#(
    parameter int unsigned Lanes = 10
) (
    input logic   clk_i,
    input logic   clear_i,
    input set_t   set_i,
    input sweep_t sweep_i,

    // An operand may be refilled, and the list erased, as soon as busy_o falls.
    input  logic      launch_i,
    input  multiply_e job_i,
    output logic      busy_o,

    input fill_t     fill_i,
    // The positions of the sparse operand, after an EraseList or a sweep.
    input logic      position_valid_i,
    input position_t position_i,

    output logic  word_valid_o,
    output word_t word_o
);

  if (Lanes < 1 || Lanes > 2 ** $bits(lane_t)) begin : g_bad_lanes
    $error("Lanes must be from 1 to 32");
  end

  // A window leaves in pieces of 32 bits, so it cannot be made in fewer steps than it has pieces.
  function automatic set_table_t steps_for(set_table_t weight);
    set_table_t steps = divided(weight, Lanes);
    for (int s = 0; s < Sets; s++) if (steps[s] < WindowPieces) steps[s] = WindowPieces;
    return steps;
  endfunction

  localparam set_table_t KeySteps = steps_for(KeyWeight);
  localparam set_table_t NoiseSteps = steps_for(NoiseWeight);
  localparam set_table_t EndOrigin = times(divided(RingBits, WindowBits), WindowBits);
  localparam int unsigned SlotWidth = $clog2(NoiseSteps[Sets-1]);

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // The steps of a product, or of an erasure, which is one window long.
  logic [SlotWidth-1:0] slot_q, slot_before_last_q;
  position_t origin_q;
  logic multiplying_q, erasing_q, operand_q, last_slot_q, last_window_q;

  assign busy_o = multiplying_q || erasing_q;

  always_ff @(posedge clk_i) begin
    last_slot_q   <= busy_o && slot_q == slot_before_last_q;
    last_window_q <= origin_q == position_t'(for_set(set, EndOrigin, -WindowBits));
    if (busy_o) slot_q <= last_slot_q ? '0 : slot_q + 1'b1;

    if (last_slot_q) begin
      erasing_q <= 1'b0;
      if (last_window_q) multiplying_q <= 1'b0;
      origin_q <= last_window_q || erasing_q ? '0 : origin_q + position_t'(WindowBits);
    end

    if (launch_i) begin
      multiplying_q <= job_i != EraseList;
      erasing_q <= job_i == EraseList;
      operand_q <= job_i == NoiseTimesOther;
      slot_before_last_q <= SlotWidth'(job_i == KeyTimesFirst ? for_set(set, KeySteps, -2)
                                                              : for_set(set, NoiseSteps, -2));
    end

    if (clear) begin
      multiplying_q <= 1'b0;
      erasing_q <= 1'b0;
      operand_q <= 1'b0;
      last_slot_q <= 1'b0;
      slot_q <= '0;
      slot_before_last_q <= '0;
      origin_q <= '0;
    end
  end

  // Positions are dealt to the lanes in turn.
  lane_t next_lane_q;
  logic [SlotWidth-1:0] next_slot_q;
  entry_t entry_q;

  always_ff @(posedge clk_i) begin
    if (clear || erasing_q) begin
      next_lane_q <= '0;
      next_slot_q <= '0;
    end else if (position_valid_i && next_lane_q == lane_t'(Lanes - 1)) begin
      next_lane_q <= '0;
      next_slot_q <= next_slot_q + 1'b1;
    end else if (position_valid_i) begin
      next_lane_q <= next_lane_q + 1'b1;
    end

    entry_q.stores <= position_valid_i;
    entry_q.erases <= erasing_q || sweep_i.active;
    entry_q.lane <= next_lane_q;
    entry_q.position <= position_valid_i ? position_i : '0;
    if (sweep_i.active) entry_q.slot <= slot_t'(sweep_i.address[SlotWidth-1:0]);
    else entry_q.slot <= erasing_q ? slot_t'(slot_q) : slot_t'(next_slot_q);
  end

  set_t sets[Lanes+1];
  fill_t fills[Lanes+1];
  entry_t entries[Lanes+1];
  step_t steps[Lanes+1];
  window_t sums[Lanes+1];

  assign sets[0] = set;
  assign fills[0] = fill_i;
  assign entries[0] = entry_q;
  assign steps[0] = '{
          valid: multiplying_q,
          operand: operand_q,
          slot: slot_t'(slot_q),
          origin: origin_q
      };
  assign sums[0] = '0;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    pqa_hqc_lane #(
        .Index(lane),
        .SlotWidth(SlotWidth)
    ) u_lane (
        .clk_i,
        .set_i  (sets[lane]),
        .fill_i (fills[lane]),
        .entry_i(entries[lane]),
        .step_i (steps[lane]),
        .sum_i  (sums[lane]),
        .set_o  (sets[lane+1]),
        .fill_o (fills[lane+1]),
        .entry_o(entries[lane+1]),
        .step_o (steps[lane+1]),
        .sum_o  (sums[lane+1])
    );
  end

  logic ends_window, ends_product;

  pqa_hqc_delay #(
      .Width (2),
      .Cycles(LaneLatency + Lanes - 1)
  ) u_marks (
      .clk_i,
      .clear_i(clear),
      .data_i ({multiplying_q && last_slot_q, last_window_q}),
      .data_o ({ends_window, ends_product})
  );

  pqa_hqc_accumulator u_accumulator (
      .clk_i,
      .clear_i,
      .set_i,
      .sum_i         (sums[Lanes]),
      .ends_window_i (ends_window),
      .ends_product_i(ends_product),
      .word_valid_o,
      .word_o
  );

  logic unused_chain_end, unused_sweep;

  assign unused_chain_end = ^{sets[Lanes], fills[Lanes], entries[Lanes], steps[Lanes]};
  assign unused_sweep = ^sweep_i.address;

  pqa_assert u_list_is_steady_during_a_job (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(busy_o && position_valid_i))
  );

  pqa_assert u_operand_is_steady_during_its_product (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(multiplying_q && fill_i.valid && fill_i.operand == operand_q))
  );

endmodule
