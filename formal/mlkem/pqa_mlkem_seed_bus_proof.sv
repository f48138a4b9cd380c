// The ML-KEM core's seed bus: users that keep the timing in its header never write at once.
module pqa_mlkem_seed_bus_proof
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, halt_i, intake_writes_i,
    input logic [2:0] claims_i, writes_i
);

  logic [2:0] grants, holding, may_write, claims_q;
  logic [2:0] held_q[1:2];
  logic [2:1] free_q;
  logic free;

  pqa_halt_checker u_halt (.*);

  pqa_mlkem_seed_bus u_dut (
      .clk_i, .halt_i, .claims_i, .grants_o(grants), .free_o(free), .writes_i('0), .intake_i('0), .bus_o()
  );

  assign holding = grants & claims_i;
  assign may_write = held_q[2];

  always_ff @(posedge clk_i) begin
    claims_q <= claims_i;
    held_q[1] <= holding;
    held_q[2] <= held_q[1];
    free_q <= {free_q[1], free};
    if (halt_i) {held_q[1], held_q[2], free_q, claims_q} <= '0;
  end

  logic [3:0] writers;

  assign writers = {intake_writes_i, writes_i};

  always_comb begin
    if (!halt_i) begin
      units_keep_their_time : assume ((writes_i & ~may_write) == '0);
      the_intake_keeps_its_time : assume (!intake_writes_i || free_q[2]);

      one_writer : assert ((writers & (writers - 1'b1)) == '0);
      a_claim_is_never_left_waiting_on_a_free_bus : assert (claims_q == '0 || grants != '0);
      a_grant_is_kept : assert ((held_q[1] & ~grants) == '0);

      changes_hands : cover (writes_i[2] && holding[0]);
    end
  end

endmodule
