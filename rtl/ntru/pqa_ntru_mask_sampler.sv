// MGF-TP-1: turns a stream's bytes into the mask, four digits a cycle.
//
// A byte below 243 gives five digits, which wait in a queue. After a lead, each byte of the stream
// releases four, whether it gave any or not, so the output's timing hides which bytes were dropped.
// The queue runs dry with a chance below 2^-40, and only then does the mask come late. It takes no
// more entries than the mask needs, so it ends empty and erased.
module pqa_ntru_mask_sampler
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned FewerBlocks = 0
) (
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,

    input  set_t set_i,
    input  logic start_i,
    output logic running_o,

    input logic [7:0] byte_i,
    input logic       valid_i,

    output digits_t mask_o,
    output tag_t    tag_o
);

  localparam int unsigned LeadBytes = 16;

  typedef digit_t [4:0] five_t;
  typedef logic [255:0][15:0] table_t;

  // Bit 15 of an entry says that the byte counts.
  function automatic table_t digit_table();
    table_t entries = '0;
    for (int value = 0; value < 243; value++) begin
      for (int i = 0; i < 5; i++) entries[value][2*i+:2] = 2'(value / 3 ** i % 3);
      entries[value][15] = 1'b1;
    end
    return entries;
  endfunction

  function automatic index_t last_byte(int unsigned blocks);
    return index_t'((blocks - FewerBlocks) * 32 - 1);
  endfunction

  localparam table_t DigitTable = digit_table();

  five_t five_q, five;
  digit_t [4:1] before_q;
  index_t seen_q, write_q, read_q, index_q;
  logic [2:0] phase_q, phase;  // five quads take four entries
  logic [7:0] byte_q;
  logic valid_q, arrived_q, counts_q, full_q, led_q, due_q, released_q, last_q;
  logic writes, may_step, steps, reads;
  tag_t tag;

  assign writes = counts_q && !full_q;
  assign may_step = running_o && (due_q || (released_q && !last_q));
  assign steps = may_step && (read_q != write_q || phase_q[2]);
  assign reads = steps && !phase_q[2];

  always_ff @(posedge clk_i) begin
    running_o <= !clear_i && (start_i || (running_o && !(steps && last_q)));
    byte_q <= byte_i;
    valid_q <= running_o && valid_i;
    arrived_q <= valid_q;
    counts_q <= valid_q && DigitTable[byte_q][15];
    five_q <= DigitTable[byte_q][9:0];
    released_q <= arrived_q && led_q;

    if (!running_o) begin
      seen_q  <= '0;
      write_q <= '0;
      read_q  <= '0;
      index_q <= '0;
      phase_q <= '0;
      full_q  <= !start_i;
      led_q   <= 1'b0;
      due_q   <= 1'b0;
      last_q  <= 1'b0;
    end else begin
      if (writes) begin
        write_q <= write_q + 1'b1;
        full_q  <= write_q == index_t'(set_i ? Degree[1] / 5 : Degree[0] / 5);
      end
      if (arrived_q) begin
        seen_q <= seen_q + 1'b1;
        if (32'(seen_q) == LeadBytes - 1) led_q <= 1'b1;
        if (seen_q == (set_i ? last_byte(MaskBlocks[1]) : last_byte(MaskBlocks[0]))) due_q <= 1'b1;
      end
      if (steps) begin
        index_q <= index_q + 1'b1;
        last_q  <= index_q == last_quad(set_i, 1);
        phase_q <= phase_q[2] ? '0 : phase_q + 1'b1;
      end
      if (reads) read_q <= read_q + 1'b1;
    end
  end

  pqa_ntru_memory #(
      .Width($bits(five_t))
  ) u_queue (
      .clk_i,
      .sweep_i,
      .write_i        (writes),
      .write_address_i(write_q),
      .write_data_i   (five_q),
      .read_i         (reads),
      .erase_i        (reads),
      .read_address_i (read_q),
      .read_data_o    (five)
  );

  pqa_ntru_delay #(
      .Width ($bits({tag, phase})),
      .Cycles(ReadLatency)
  ) u_tag (.clk_i, .data_i({steps, steps && last_q, index_q, phase_q}), .data_o({tag, phase}));

  always_ff @(posedge clk_i) begin
    if (clear_i || tag_o.last) before_q <= '0;
    else if (tag.valid) before_q <= five[4:1];
    tag_o <= tag;
    unique case (phase)
      3'd0: mask_o <= five[3:0];
      3'd1: mask_o <= {five[2:0], before_q[4]};
      3'd2: mask_o <= {five[1:0], before_q[4:3]};
      3'd3: mask_o <= {five[0], before_q[4:2]};
      default: mask_o <= before_q[4:1];
    endcase
  end

  pqa_assert the_queue_ends_empty (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(steps && last_q) || (full_q && read_q + index_t'(reads) == write_q))
  );

endmodule
