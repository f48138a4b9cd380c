// Draws the sparse polynomials: y and r2 as lists of positions for the multiplier, and x, r1 and e
// as bits of the bitmap, which the combiner adds to a product.
//
// Each job walks a fixed range of the random bytes, an item a cycle, so no secret steers its time.
//
//   ListY         marks w + KeyMargin candidates, lists the first w new ones, and finds x's start
//   CountX        marks as many from candidate w on, to find x's end
//   MarkX         marks exactly the candidates of x
//   ListR2        marks r2's positions, the last first, and lists each or its replacement
//   MarkR1, MarkE the same, with no list
//   MarkReplaced  marks the replacements of the walk before it
//   Unmark        repeats the walk before it, and clears the words that it marked
//
// The bitmap must be empty before each job but the last two.
module pqa_hqc_sampler
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input set_t set_i,
    input logic private_stream_i,  // a key's bytes are those of the private slot

    input  logic    launch_i,
    input  sample_e job_i,
    output logic    busy_o,
    output logic    starved_o,  // y or x ran out of candidates

    output logic [11:0] byte_address_o,
    input  logic [31:0] bytes_i,         // BytesLatency cycles later

    output probe_t probe_o,
    input  logic   was_set_i,  // ProbeLatency cycles later

    output logic      position_valid_o,
    output position_t position_o
);

  localparam int unsigned BytesLatency = 4;
  localparam int unsigned ReducerLatency = 7;
  localparam int unsigned ProbeLatency = 5;

  typedef logic [8:0] index_t;  // of a key's candidate, or of an item of noise

  typedef struct packed {
    logic   valid;
    logic   last;
    index_t index;
  } item_t;

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // The job, and the last one that named a range of its own.
  sample_e job_q, range_q;
  logic begins_q, for_key_q, lists_q, gated_q, forgets_q;
  item_t walk_q, drawn, judged;
  logic [7:0] left_q;

  always_ff @(posedge clk_i) begin
    begins_q <= launch_i && !clear;
    if (launch_i) job_q <= job_i;
    if (launch_i && !(job_i inside {MarkReplaced, Unmark})) range_q <= job_i;
    if (clear) begin
      job_q   <= Unmark;
      range_q <= ListY;
    end
    for_key_q <= range_q inside {ListY, CountX, MarkX};
    lists_q <= job_q inside {ListY, ListR2};
    gated_q <= job_q inside {CountX, MarkX};
    forgets_q <= clear || (begins_q && job_q != MarkReplaced);
    busy_o <= !clear && (launch_i || (busy_o && !judged.last));
  end

  // The walk: upwards through a key's candidates, and downwards through a noise list.
  logic [11:0] first_byte;
  index_t first_index;
  logic [7:0] items_less_one;

  always_comb begin
    first_index = index_t'(for_set(set, NoiseWeight, -1));
    items_less_one = 8'(for_set(set, NoiseWeight, -1));
    unique case (range_q)
      ListR2: first_byte = 12'(for_set(set, times(NoiseWeight, 4), -4));
      MarkE:  first_byte = 12'(for_set(set, times(NoiseWeight, 8), -4));
      MarkR1: first_byte = 12'(for_set(set, times(NoiseWeight, 12), -4));
      default: begin
        first_index = range_q == ListY ? '0 : index_t'(for_set(set, KeyWeight));
        first_byte = range_q == ListY ? '0 : 12'(for_set(set, times(KeyWeight, 3)));
        items_less_one = 8'(for_set(set, KeyWeight, KeyMargin - 1));
        if (private_stream_i) first_byte |= 12'(8 * PrivateStreamAt);
      end
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (clear || walk_q.last) begin
      walk_q <= '0;
      left_q <= '0;
      byte_address_o <= '0;
    end else if (begins_q) begin
      walk_q <= '{valid: 1'b1, last: 1'b0, index: first_index};
      left_q <= items_less_one;
      byte_address_o <= first_byte;
    end else if (walk_q.valid) begin
      walk_q.last <= left_q == 8'd1;
      walk_q.index <= walk_q.index + (for_key_q ? 9'd1 : -9'd1);
      left_q <= left_q - 1'b1;
      byte_address_o <= byte_address_o + (for_key_q ? 12'd3 : -12'd4);
    end
  end

  // The item as it reaches the reducer, a cycle before its position leaves it, and then.
  item_t fetched, drawing;
  position_t position, judged_position;
  logic usable;

  pqa_hqc_delay #(
      .Width ($bits(item_t)),
      .Cycles(BytesLatency - 1)
  ) u_fetched (
      .clk_i,
      .clear_i(clear),
      .data_i (walk_q),
      .data_o (fetched)
  );

  pqa_hqc_delay #(
      .Width ($bits(item_t)),
      .Cycles(ReducerLatency)
  ) u_drawing (
      .clk_i,
      .clear_i(clear),
      .data_i (fetched),
      .data_o (drawing)
  );

  pqa_hqc_reducer u_reducer (
      .clk_i,
      .set_i        (set),
      .for_key_i    (for_key_q),
      .bytes_i,
      .early_index_i(fetched.index[7:0]),
      .position_o   (position),
      .usable_o     (usable)
  );

  // The candidates of x are those from x_start_q up to x_end_q. Both are secret.
  index_t x_start_q, x_end_q;
  logic from_start_q, before_end_q, probes, probed, replaced, was_replaced;

  always_ff @(posedge clk_i) begin
    drawn <= clear ? '0 : drawing;
    from_start_q <= drawing.index >= x_start_q;
    before_end_q <= drawing.index < x_end_q;
  end

  always_comb begin
    if (job_q == MarkReplaced) probes = was_replaced;
    else probes = (usable || !for_key_q) && (!gated_q || (from_start_q && before_end_q));
  end

  // The probe has a register of its own, since the bitmap lies by the combiner.
  always_ff @(posedge clk_i) begin
    probe_o <= '0;
    if (drawn.valid) begin
      probe_o.valid <= probes;
      probe_o.sets <= job_q != Unmark;
      probe_o.position <= job_q == MarkReplaced ? position_t'(drawn.index) : position;
    end
  end

  item_t probing_q;

  always_ff @(posedge clk_i) probing_q <= clear ? '0 : drawn;

  pqa_hqc_delay #(
      .Width ($bits(item_t) + 1 + $bits(position_t)),
      .Cycles(ProbeLatency)
  ) u_judged (
      .clk_i,
      .clear_i(clear),
      .data_i ({probing_q, probe_o.valid, probe_o.position}),
      .data_o ({judged, probed, judged_position})
  );

  logic judges_noise_q, replays_q;

  always_ff @(posedge clk_i) begin
    judges_noise_q <= job_q inside {ListR2, MarkR1, MarkE};
    replays_q <= drawing.valid && job_q == MarkReplaced;
  end

  pqa_hqc_replacements u_replacements (
      .clk_i,
      .forget_i      (forgets_q),
      .set_i         (set),
      .position_i    (probe_o.position),
      .index_i       (probing_q.index[7:0]),
      .judges_i      (judged.valid && judges_noise_q),
      .drawn_before_i(was_set_i),
      .replaced_o    (replaced),
      .replays_i     (replays_q),
      .oldest_o      (was_replaced)
  );

  // A key's list takes new positions until it has w.
  logic [7:0] missing_q;
  logic wants_q, misses_one_q, accepts;

  assign accepts = wants_q && probed && !was_set_i;

  always_ff @(posedge clk_i) begin
    if (accepts) begin
      missing_q <= missing_q - 1'b1;
      misses_one_q <= missing_q == 8'd2;
      wants_q <= !misses_one_q;
    end
    // x starts after the candidate that fills y, and ends after the one that fills x.
    if (wants_q && judged.valid && !gated_q) x_start_q <= judged.index + 1'b1;
    if (accepts && misses_one_q && gated_q) x_end_q <= judged.index + 1'b1;
    if (!busy_o && wants_q) starved_o <= 1'b1;

    if (begins_q || clear) begin
      missing_q <= 8'(for_set(set, KeyWeight));
      misses_one_q <= 1'b0;
      wants_q <= !clear && job_q inside {ListY, CountX};
      if (job_q == CountX) x_end_q <= '1;
    end
    if (clear) begin
      x_start_q <= '0;
      x_end_q   <= '0;
      starved_o <= 1'b0;
    end

    position_valid_o <= lists_q && (for_key_q ? accepts : judged.valid);
    position_o <= judges_noise_q && replaced ? position_t'(judged.index) : judged_position;
  end

endmodule
