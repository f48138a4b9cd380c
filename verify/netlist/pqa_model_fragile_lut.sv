// Yosys's own LUT4, unless the run has +damage=Number. Then its table is inverted.
module pqa_model_fragile_lut #(
    parameter logic [15:0] INIT = '0,
    parameter int Number = 0
) (
    input  logic A, B, C, D,
    output logic Z
);

  logic sound;
  bit   is_damaged;

  initial begin
    int chosen;
    is_damaged = $value$plusargs("damage=%d", chosen) != 0 && chosen == Number;
  end

  LUT4 #(.INIT(INIT)) u_lut (.Z(sound), .*);

  assign Z = sound ^ is_damaged;

endmodule
