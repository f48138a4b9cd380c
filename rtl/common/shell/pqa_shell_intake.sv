// The pdi and sdi ports. Each is open only while the youngest request has something to read from it.
//
// pdi closes at `last` and opens when the control is idle again. So the next instruction waits
// outside, where no clear can lose it, and its word goes straight from the port to instruction_o.
// The words after it go through a lane, which is a slice and a deframer. With Duplex each port has a
// lane of its own. Without, no request has fields on both ports, and they share one.
module pqa_shell_intake
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter bit Duplex = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic    stop_i,       // abort or zeroise: close every port at this edge
    input logic    idle_i,
    input logic    idle_next_i,
    input logic    run_i,
    input logic    discard_i,    // read on to `last`, and keep nothing
    input inputs_t inputs_i,     // right a cycle before run_i rises

    input  logic [63:0] pdi_data_i,
    input  logic        pdi_last_i,
    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [63:0] sdi_data_i,
    input  logic        sdi_last_i,
    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,

    output instruction_t instruction_o,
    output logic         instruction_last_o,
    output logic         arrived_o,           // instruction_o is new in this cycle
    output logic         drained_o,           // both packets have ended
    output logic         verified_o,          // and were well formed
    output cause_e       fault_o,             // or why one was not

    output field_word_t field_o,
    output logic        field_valid_o,
    input  logic        field_ready_i,
    output field_word_t secret_field_o,
    output logic        secret_field_valid_o,
    input  logic        secret_field_ready_i
);

  localparam int unsigned Lanes = Duplex ? 2 : 1;
  localparam int unsigned PdiLane = 0, SdiLane = Lanes - 1;

  logic [Lanes-1:0] room_next, verified, valid, ready;
  field_word_t [Lanes-1:0] words;
  cause_e faults[Lanes];
  logic pdi_open_d, pdi_open_q, sdi_open_d, sdi_open_q, pdi_fire, sdi_fire;

  assign pdi_fire = pdi_valid_i && pdi_ready_o;
  assign sdi_fire = sdi_valid_i && sdi_ready_o;
  assign drained_o = !pdi_open_q && !sdi_open_q;
  assign verified_o = verified == '1;
  assign fault_o = faults[PdiLane] != CauseNone ? faults[PdiLane] : faults[SdiLane];

  always_comb begin
    pdi_open_d = idle_next_i || (pdi_open_q && !(pdi_fire && pdi_last_i));
    sdi_open_d = arrived_o ? instruction_o.has_sdi : sdi_open_q && !(sdi_fire && sdi_last_i);
    // An instruction word that was taken at the edge of a stop opens nothing.
    if (arrived_o && discard_i) sdi_open_d = 1'b0;
    if (rst_i || stop_i) {pdi_open_d, sdi_open_d} = '0;
  end

  always_ff @(posedge clk_i) begin
    pdi_open_q <= pdi_open_d;
    sdi_open_q <= sdi_open_d;
    pdi_ready_o <= pdi_open_d && room_next[PdiLane];
    sdi_ready_o <= sdi_open_d && room_next[SdiLane];

    arrived_o <= !rst_i && idle_i && pdi_valid_i;
    if (rst_i) {instruction_last_o, instruction_o} <= '0;
    else if (idle_i && pdi_valid_i) {instruction_last_o, instruction_o} <= {pdi_last_i, pdi_data_i};
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    localparam bit ServesPdi = lane == PdiLane, ServesSdi = lane == SdiLane;

    logic [63:0] word_data;
    logic from_sdi, word_last, word_valid, word_ready, unused_room;

    assign from_sdi = ServesSdi && (!ServesPdi || instruction_o.has_sdi);

    pqa_slice #(
        .Width(65)
    ) u_words (
        .clk_i,
        .rst_i,
        .clear_i(discard_i),
        .in_data_i(from_sdi ? {sdi_last_i, sdi_data_i} : {pdi_last_i, pdi_data_i}),
        .in_valid_i(from_sdi ? sdi_fire : pdi_fire),
        .in_ready_o(unused_room),
        .in_ready_next_o(room_next[lane]),
        .out_data_o({word_last, word_data}),
        .out_valid_o(word_valid),
        .out_ready_i(word_ready)
    );

    pqa_shell_deframer u_deframer (
        .clk_i,
        .rst_i,
        .run_i,
        .first_i((ServesPdi ? inputs_i.first : '0) | (ServesSdi ? inputs_i.secret : '0)),
        .second_i(ServesPdi ? inputs_i.second : '0),
        .third_i(ServesPdi ? inputs_i.third : '0),
        .word_data_i(word_data),
        .word_last_i(word_last),
        .word_valid_i(word_valid),
        .word_ready_o(word_ready),
        .field_o(words[lane]),
        .field_valid_o(valid[lane]),
        .field_ready_i(ready[lane]),
        .verified_o(verified[lane]),
        .fault_o(faults[lane])
    );
  end

  assign field_o = words[PdiLane];
  assign field_valid_o = valid[PdiLane];
  assign secret_field_o = Duplex ? words[SdiLane] : '0;
  assign secret_field_valid_o = Duplex && valid[SdiLane];
  assign ready = Lanes'({secret_field_ready_i, field_ready_i});

endmodule
