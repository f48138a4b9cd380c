// The controller of the ML-KEM core's matrix, at full size, however its entries fall short.
//
// It follows any one pass from when it is taken: that pass is never lost, and is reported exactly
// when its samplers were all filled.
module pqa_mlkem_matrix_proof
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, halt_i,
    input pass_t pass_i,
    input logic [MaxSamplers-1:0] filled_i
);

  pass_t writing;
  report_t report;
  logic takes, last;

  pqa_halt_checker u_halt (.*);

  pqa_mlkem_matrix_control u_dut (
      .*, .take_o(takes), .fetches_o(), .next_o(), .order_o(), .current_o(), .sample_o(), .last_o(last),
      .writing_o(writing), .report_o(report)
  );

  // The pass that is followed is the only one of context 3.
  function automatic logic is_followed(pass_t pass);
    return pass.valid && pass.owner == '1;
  endfunction

  logic [6:1] last_q;
  logic owed_q, filled, judged_q, filled_q, reported, held;

  always_comb begin
    filled = 1'b1;
    for (int n = 0; n < MaxSamplers; n++) filled &= filled_i[n] || !writing.entries[n].valid;
  end

  assign reported = report.owner == '1 && report.stored.entries != '0;
  assign held = is_followed(u_dut.next_o) || is_followed(u_dut.current_o) ||
      is_followed(u_dut.squeezed_q) || is_followed(writing) || is_followed(u_dut.retry_q);

  always_ff @(posedge clk_i) begin
    // A sampler gives its verdict 6 cycles after last_o.
    last_q <= {last_q[5:1], last};
    judged_q <= last_q[6] && is_followed(writing);
    filled_q <= filled;
    if (reported) owed_q <= 1'b0;
    if (takes && is_followed(pass_i)) owed_q <= 1'b1;
    if (halt_i) {owed_q, judged_q} <= '0;
  end

  always_comb begin
    if (!halt_i) begin
      follows_one_pass : assume (!owed_q || !is_followed(pass_i));
      a_pass_has_an_entry : assume (pass_i.entries[0].valid);

      reported_exactly_if_filled : assert (reported == (judged_q && filled_q));
      reported_once : assert (!reported || owed_q);
      no_pass_is_lost : assert (!owed_q || reported || held);

      runs_a_pass : cover (is_followed(u_dut.current_o));
    end
  end

endmodule
