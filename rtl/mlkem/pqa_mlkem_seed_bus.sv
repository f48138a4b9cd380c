// The bus that carries every seed to the copies of the seed memory, in one cycle.
//
// A sponge cannot pause its output, so a unit claims the bus ahead of time and keeps it for a whole
// seed. The intake goes at the host's pace: it writes single words while no unit has the bus, and
// cannot hold anyone up. A grant follows its claim by a cycle at the earliest.
//
// A unit writes no sooner than two cycles after its grant, and no later than one after its claim
// has fallen. The intake writes only two cycles after it has seen free_o.
module pqa_mlkem_seed_bus
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Units = 3
) (
    input logic clk_i,
    input logic halt_i,

    input  logic [Units-1:0] claims_i,  // the lowest has priority
    output logic [Units-1:0] grants_o,
    output logic             free_o,

    input  seed_write_t [Units-1:0] writes_i,
    input  seed_write_t             intake_i,
    output seed_write_t             bus_o
);

  logic [Units-1:0] first_claim;
  logic [Units:0] writing;
  seed_write_t joined;

  always_comb begin
    first_claim = '0;
    joined = intake_i;
    writing[Units] = intake_i.readers != '0;
    for (int unit = Units - 1; unit >= 0; unit--) begin
      if (claims_i[unit]) first_claim = Units'(1) << unit;
      joined |= writes_i[unit];
      writing[unit] = writes_i[unit].readers != '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (halt_i) grants_o <= '0;
    else if ((grants_o & claims_i) == '0) grants_o <= first_claim;
    free_o <= claims_i == '0;
    bus_o  <= joined;
  end

  pqa_assert u_one_writer (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i((writing & (writing - 1'b1)) == '0)
  );

endmodule
