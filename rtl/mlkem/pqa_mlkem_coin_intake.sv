// Puts a request's coins on the seed bus: d and z for a key generation, or m for an encapsulation.
module pqa_mlkem_coin_intake
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic     admits_i,
    input context_t owner_i,
    input logic     generates_i,
    input logic     encapsulates_i,

    input  word_t data_i,
    input  logic  valid_i,
    output logic  ready_o,

    input  logic        may_seed_i,  // a word that is taken in the next cycle may go to the seed bus
    output logic        drawing_o,
    output seed_write_t seed_o,
    output report_t     report_o
);

  context_t owner_q;
  logic [2:0] taken_q;
  logic generates_q, begins, fire, seed_ends, drawing_d;

  assign begins = admits_i && (generates_i || encapsulates_i);
  assign fire = valid_i && ready_o;
  assign seed_ends = fire && taken_q[1:0] == '1;
  assign drawing_d = !halt_i && (begins || (drawing_o && !(seed_ends && taken_q[2] == generates_q)));

  always_ff @(posedge clk_i) begin
    drawing_o <= drawing_d;
    ready_o   <= drawing_d && may_seed_i;
    if (fire) taken_q <= taken_q + 1'b1;
    if (!drawing_o) begin
      taken_q <= '0;
      owner_q <= owner_i;
      generates_q <= generates_i;
    end

    seed_o <= '0;
    if (fire) begin
      seed_o.readers.noise <= !taken_q[2];
      seed_o.readers.addends <= !generates_q;
      seed_o.readers.sender <= taken_q[2];
      seed_o.slot <= slot_of(owner_q);
      seed_o.seed <= taken_q[2] ? SeedZ : SeedMessage;
      seed_o.index <= taken_q[1:0];
      seed_o.data <= data_i;
    end

    report_o <= '0;
    report_o.owner <= owner_q;
    report_o.stored.message <= seed_ends && !taken_q[2];
    report_o.stored.z <= seed_ends && taken_q[2];
  end

endmodule
