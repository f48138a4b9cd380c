// Resets the link and the core, and so wipes every key, once the host has fallen silent.
//
// Any byte may be part of a secret, so any byte arms it. Only an intact request restarts it, so
// noise on the line cannot keep a key alive. It fires at the first second_i after Seconds of them.
module pqa_link_watchdog #(
    parameter int unsigned Seconds = pqa_link_pkg::LinkSilenceSeconds
) (
    input logic clk_i,
    input logic rst_i,

    input logic second_i,    // a pulse each second
    input logic received_i,  // a byte
    input logic heard_i,     // an intact request
    input logic attached_i,  // a host has sent an abort or a zeroise since rst_o

    output logic rst_o,       // rst_i or the watchdog's own, for at least 4 cycles
    output logic was_wiped_o  // the last reset was the watchdog's, and no host has attached since
);

  logic [$clog2(Seconds+1)-1:0] seconds_q;
  logic [3:0] resets_q;
  logic armed_q, expires;

  assign rst_o = resets_q[0];
  assign expires = second_i && !heard_i && seconds_q == $bits(seconds_q)'(Seconds);

  always_ff @(posedge clk_i) begin
    resets_q <= rst_i || expires ? '1 : resets_q >> 1;

    if (rst_i || expires) armed_q <= 1'b0;
    else if (received_i) armed_q <= 1'b1;

    if (rst_i || expires || heard_i || !armed_q) seconds_q <= '0;
    else if (second_i) seconds_q <= seconds_q + 1'b1;

    if (rst_i) was_wiped_o <= 1'b0;
    else if (expires) was_wiped_o <= 1'b1;
    else if (attached_i && !rst_o) was_wiped_o <= 1'b0;
  end

endmodule
