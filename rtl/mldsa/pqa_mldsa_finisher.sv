// Disposes of the inverse transform's frames: adds and rounds them, and checks their bounds.
//
// It owns Y, which holds w and then w - c s2, and the hints. Every beat of a frame is checked,
// whatever the earlier ones showed.
module pqa_mldsa_finisher
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_transform_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic park_i,
    input set_t set_i,

    // verilator lint_off UNUSEDSIGNAL
    input  sweep_t sweep_i,
    input  beat_t  result_i,
    input  quad_t  quad_i,       // ResultLead cycles after its beat
    input  bus_t   bus_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic   completes_o,  // once a frame's last word is in the outbox

    output x_read_t    x_read_o,
    input  quad_t      x_i,
    output x_write_t   x_write_o,
    output high_bits_t high_o,
    output logic       out_of_bound_o,

    input  logic  attempt_i,
    output logic  too_many_hints_o,
    input  logic  encode_i,
    output word_t hint_word_o,
    output logic  hint_valid_o,
    input  logic  hint_ready_i,
    output logic  decoded_o,
    output logic  malformed_o
);

  typedef struct packed {
    logic      valid;
    logic      uses_x;
    rounding_e rounding;
    slot_t     slot;
    row_t      row;
    position_t position;
  } tag_t;

  logic halt_q, park_q;

  (* keep *)
  always_ff @(posedge clk_i) {halt_q, park_q} <= {halt_i, park_i};

  // ---- Before the rounder. X is read at age 1, and Y and the hints at age 2 ----

  tag_t tags_q[1:ResultLead], tag;
  quad_t x_q, y;
  logic [Lanes-1:0] hints;
  logic reads_y_q, reads_hints_q;

  assign tag = '{
          valid: 1'b1,
          uses_x: result_i.frame.uses_x,
          rounding: result_i.frame.rounding,
          slot: result_i.frame.slot,
          row: result_i.frame.row,
          position: result_i.beat
      };

  always_ff @(posedge clk_i) begin
    tags_q[1] <= result_i.valid && result_i.frame.inverse ? tag : '0;
    for (int age = 2; age <= ResultLead; age++) tags_q[age] <= tags_q[age-1];
    x_read_o <= result_i.valid && tag.uses_x ? '{1'b1, tag.slot, tag.position} : '0;
    x_q <= tags_q[ResultLead-1].uses_x ? x_i : '0;
    reads_y_q <= tags_q[1].rounding inside {RoundResponse, RoundHint};
    reads_hints_q <= tags_q[1].rounding == RoundVerify;
  end

  quad_t new_x, new_y;
  logic [Lanes-1:0] new_hints;
  logic [Lanes-1:0][9:0] high;

  pqa_mldsa_rounder u_rounder (
      .clk_i,
      .halt_i     (halt_q),
      .set_i,
      .valid_i    (tags_q[ResultLead].valid),
      .rounding_i (tags_q[ResultLead].rounding),
      .v_i        (quad_i),
      .x_i        (x_q),
      .y_i        (y),
      .hints_i    (hints),
      .x_o        (new_x),
      .y_o        (new_y),
      .high_o     (high),
      .hints_o    (new_hints),
      .too_large_o(out_of_bound_o)
  );

  // ---- After it ----

  tag_t nearly_rounded;
  x_read_t x_place_q;
  row_t row_q;
  position_t position_q;
  logic [PackerLatency+3:1] ending_q;
  logic writes_y_q, writes_hints_q, sends_q, sends_t1_q;

  pqa_mldsa_delay #(
      .Width ($bits(tag_t)),
      .Cycles(RounderLatency - 1)
  ) u_tags (
      .clk_i,
      .park_i(park_q),
      .data_i(tags_q[ResultLead]),
      .data_o(nearly_rounded)
  );

  always_ff @(posedge clk_i) begin
    automatic tag_t next = nearly_rounded;

    row_q <= next.row;
    position_q <= next.position;
    x_place_q <= next.uses_x ? '{1'b1, next.slot, next.position} : '0;
    writes_y_q <= next.rounding inside {RoundCommitment, RoundResponse};
    writes_hints_q <= next.rounding == RoundHint;
    sends_q <= next.valid && next.rounding inside {RoundKey, RoundCommitment, RoundVerify};
    sends_t1_q <= next.rounding == RoundKey;
    high_o <= '{valid: sends_q, is_t1: sends_t1_q, bits: high};
    ending_q <= {ending_q[PackerLatency+2:1], position_q == '1};
  end

  // Without uses_x, a response's x is the sum of two zeros.
  assign x_write_o = {x_place_q, new_x};
  assign completes_o = ending_q[PackerLatency+3];

  pqa_mldsa_memory u_y (
      .clk_i,
      .sweeps_i       (sweep_i.scratch),
      .swept_i        (sweep_i.address),
      .write_i        (writes_y_q),
      .write_address_i({row_q, position_q}),
      .write_data_i   (new_y),
      .read_i         (reads_y_q),
      .erase_i        (1'b0),
      .read_address_i ({tags_q[2].row, tags_q[2].position}),
      .data_o         (y)
  );

  word_t given_q;
  logic is_given_q;

  always_ff @(posedge clk_i) begin
    is_given_q <= bus_i.to_hints;
    given_q <= bus_i.to_hints ? bus_i.data : '0;
  end

  pqa_mldsa_hint_encoder u_encoder (
      .clk_i,
      .halt_i      (halt_q),
      .set_i,
      .clear_i     (attempt_i),
      .write_i     (writes_hints_q),
      .position_i  (position_q),
      .hints_i     (new_hints),
      .too_many_o  (too_many_hints_o),
      .encode_i,
      .word_o      (hint_word_o),
      .word_valid_o(hint_valid_o),
      .word_ready_i(hint_ready_i)
  );

  pqa_mldsa_hint_decoder u_decoder (
      .clk_i,
      .halt_i        (halt_q),
      .set_i,
      .word_i        (given_q),
      .word_valid_i  (is_given_q),
      .decoded_o,
      .malformed_o,
      .read_i        (reads_hints_q),
      .read_address_i({tags_q[2].row, tags_q[2].position}),
      .hints_o       (hints)
  );

endmodule
