// A behavioural MULT18X18D, unsigned, with or without its input registers.
module pqa_model_multiplier #(
    parameter bit Registered = 1'b0
) (
    input  logic        CLK,
    input  logic [17:0] A, B,
    output logic [35:0] P
);

  if (Registered) begin : g_registered
    logic [17:0] a_q, b_q;
    always_ff @(posedge CLK) {a_q, b_q} <= {A, B};
    assign P = a_q * b_q;
  end else begin : g_direct
    assign P = A * B;
  end

endmodule
