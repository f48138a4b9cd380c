// pqa_link_watchdog, whatever the line brings: no byte outlives the silence, and nothing is wiped
// while requests keep coming.
module pqa_link_watchdog_proof
  import pqa_link_pkg::*;
(
    input logic clk_i, rst_i, second_i, received_i, heard_i, attached_i
);

  logic rst_o, was_wiped_o, booted;

  pqa_link_watchdog u_dut (.*);
  pqa_boot_checker u_boot (.*, .booted_o(booted));

  // The seconds since the last request, or else since the first byte after a reset.
  logic [7:0] silent_q;
  logic [3:0] causes_q;  // a reset was due, in each of the last cycles
  logic holds_bytes_q, is_due, is_wiped_q;

  assign is_due = holds_bytes_q && !heard_i && second_i && 32'(silent_q) >= LinkSilenceSeconds;

  always_ff @(posedge clk_i) begin
    causes_q <= {causes_q[2:0], rst_i || is_due};
    holds_bytes_q <= !rst_i && !is_due && (holds_bytes_q || received_i);
    silent_q <= holds_bytes_q && !rst_i && !is_due && !heard_i ? silent_q + 8'(second_i) : '0;
    is_wiped_q <= !rst_i && (is_due || (is_wiped_q && !(attached_i && causes_q == '0)));
  end

  always_comb begin
    if (booted) begin
      wipes_after_the_silence : assert (rst_o || causes_q == '0);
      wipes_at_no_other_time : assert (!rst_o || causes_q != '0);
      tells_the_next_host : assert (was_wiped_o == is_wiped_q);

      wipes : cover (rst_o && was_wiped_o);

      // For the induction.
      same_state : assert (u_dut.armed_q == holds_bytes_q && 8'(u_dut.seconds_q) == silent_q &&
          32'(silent_q) <= (holds_bytes_q ? LinkSilenceSeconds : 0));
    end
  end

endmodule
