// Counts an attempt's hints, and encodes them (HintBitPack: FIPS 204, algorithm 20).
//
// The quads that have a hint enter a shift register, so no hint picks an address. Encoding shifts
// them out of its far end, and makes a byte a cycle from the first that arrives. The words are held
// back until the slowest case would be done, so the time is fixed. With too many hints the bytes
// mean nothing, but as many words come as ever. Nothing stays after that, or after clear_i.
module pqa_mldsa_hint_encoder
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,
    input logic clear_i,

    // Every position of the k rows, in order.
    input  logic                  write_i,
    input  position_t             position_i,
    input  logic      [Lanes-1:0] hints_i,
    output logic                  too_many_o,  // 3 cycles after the write

    input  logic  encode_i,  // 3 cycles or more after the last write
    output word_t word_o,
    output logic  word_valid_o,
    input  logic  word_ready_i
);

  localparam int unsigned Entries = OmegaOf44;
  localparam int unsigned MostBytes = 88;
  localparam logic [7:0] EncodingCycles = 8'(Entries + MostBytes + 8);

  typedef struct packed {
    position_t        position;
    logic [Lanes-1:0] hints;
  } entry_t;

  set_t set_q;
  logic [6:0] omega_q;
  logic [7:0] timer_q;
  logic clear_q, encoding_q, halt_q, done;

  assign done = encoding_q && timer_q == EncodingCycles;

  (* keep *)
  always_ff @(posedge clk_i) set_q <= set_i;

  always_ff @(posedge clk_i) begin
    omega_q <= 7'(by_set(set_q, OmegaOf44, OmegaOf65, OmegaOf87));
    halt_q <= halt_i;
    clear_q <= clear_i || halt_i || done;
    encoding_q <= (encoding_q || encode_i) && !done && !halt_i;
    timer_q <= encoding_q || halt_i ? timer_q + 1'b1 : '0;
  end

  // Counting. The count passes omega before it can wrap.
  entry_t arriving_q;
  logic [2:0] ones;
  logic [6:0] count_q;
  logic [2:1] row_ends_q;

  always_comb begin
    ones = '0;
    for (int n = 0; n < 16; n++) if (arriving_q.hints == 4'(n)) ones = 3'($countones(n));
  end

  always_ff @(posedge clk_i) begin
    arriving_q <= write_i ? {position_i, hints_i} : '0;
    row_ends_q <= {row_ends_q[1], write_i && position_i == '1};
    count_q <= clear_q ? '0 : count_q + 7'(ones);
    too_many_o <= !clear_q && (too_many_o || count_q > omega_q);
  end

  // The list. Its enable reaches 800 flip-flops, so it is a register, and is worked out a cycle
  // ahead from the entry that will then be current.
  entry_t [Entries-1:0] list_q;
  entry_t entering_q, current, current_q;
  logic shifts_q;

  function automatic logic [Lanes-1:0] without_lowest(logic [Lanes-1:0] hints);
    logic [Lanes-1:0] rest = '0;
    for (int i = 1; i < Lanes; i++) rest[i] = hints[i] && (hints & ~(4'hf << i)) != '0;
    return rest;
  endfunction

  assign current =
      shifts_q ? list_q[Entries-1] : {current_q.position, without_lowest(current_q.hints)};

  always_ff @(posedge clk_i) begin
    entering_q <= arriving_q;
    current_q <= encoding_q ? current : '0;
    shifts_q <= encoding_q ? without_lowest(current.hints) == '0 : arriving_q.hints != '0;
    if (shifts_q) list_q <= {list_q[Entries-2:0], entering_q};
    if (clear_q) list_q <= '0;
  end

  // The bytes: omega of indices and zeros, the rows' counts, and zeros to the end of a word.
  logic [RowsOf87-1:0][6:0] counts_q;
  logic [6:0] bytes_q, first_count;
  logic [7:0] index_q;
  logic [1:0] lowest;
  logic begun_q, in_counts_q, gives, pushes_q;
  word_t word_q;

  always_comb begin
    lowest = '0;
    for (int i = Lanes - 1; i >= 0; i--) if (current_q.hints[i]) lowest = 2'(i);
    first_count =
        set_q.is_44 ? counts_q[RowsOf44-1] : counts_q[set_q.is_65 ? RowsOf65-1 : RowsOf87-1];
  end

  assign gives = begun_q && bytes_q != (set_q.is_65 ? 7'd64 : 7'(MostBytes));

  always_ff @(posedge clk_i) begin
    index_q <= current_q.hints != '0 ? {current_q.position, lowest} : '0;
    begun_q <= encoding_q && (begun_q || current_q.hints != '0 || timer_q == 8'(Entries + 1));
    if (gives) bytes_q <= bytes_q + 1'b1;
    if (gives && bytes_q + 1'b1 == omega_q) in_counts_q <= 1'b1;
    if (row_ends_q[2] || in_counts_q) begin
      counts_q <= {counts_q[RowsOf87-2:0], in_counts_q ? 7'b0 : count_q};
    end
    word_q <= {in_counts_q ? 8'(first_count) : index_q, word_q[63:8]};
    pushes_q <= gives && bytes_q[2:0] == '1;
    if (clear_q) {bytes_q, in_counts_q, counts_q, word_q} <= '0;
  end

  // The FIFO wipes itself only after a clear has ended, so a halt clears it now and then, and at
  // its end.
  word_t oldest;
  logic [4:0] unused_level;
  logic released_q, has_word, takes;

  assign takes = released_q && (!word_valid_o || word_ready_i);

  pqa_fifo u_words (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(halt_q && (timer_q[4:0] == '0 || !halt_i)),
      .push_i (pushes_q),
      .data_i (word_q),
      .level_o(unused_level),
      .data_o (oldest),
      .valid_o(has_word),
      .ready_i(takes)
  );

  always_ff @(posedge clk_i) begin
    released_q <= !halt_i && has_word && (released_q || done);
    if (!word_valid_o || word_ready_i) begin
      {word_valid_o, word_o} <= released_q ? {has_word, oldest} : '0;
    end
    if (halt_q) {word_valid_o, word_o} <= '0;
  end

  pqa_assert u_encodes_alone (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!encoding_q || !(write_i || clear_i || encode_i))
  );

endmodule
