// Gives each request the next context in turn, and shows the shell the oldest one's verdict.
//
// A load runs alone, and needs no context. Nothing here is secret.
module pqa_rainbow_dispatcher
  import pqa_protocol_pkg::*;
#(
    parameter int Contexts = 2
) (
    input logic clk_i,
    input logic clear_i,

    // The shell. loads_i says that the request that starts is a load.
    input  logic   loads_i,
    input  logic   start_i,
    input  logic   retire_i,
    output logic   room_o,
    output logic   done_o,
    output cause_e cause_o,

    // The loader.
    output logic loading_o,
    input  logic loaded_i,

    // The contexts. youngest_o and oldest_o are one-hot.
    output logic   [Contexts-1:0] starts_o,
    output logic   [Contexts-1:0] clears_o,
    output logic   [Contexts-1:0] youngest_o,
    output logic   [Contexts-1:0] oldest_o,
    input  logic   [Contexts-1:0] free_i,
    input  logic   [Contexts-1:0] done_i,
    input  cause_e [Contexts-1:0] causes_i
);

  if (Contexts < 2) begin : g_bad
    $error("a context that retires is cleared while the next one answers, so there must be two");
  end

  function automatic logic [Contexts-1:0] after(logic [Contexts-1:0] one_hot);
    return {one_hot[Contexts-2:0], one_hot[Contexts-1]};
  endfunction

  logic retires;

  assign starts_o = start_i && !loads_i ? after(youngest_o) : '0;
  assign retires = retire_i && !loading_o;
  assign done_o = (loading_o && loaded_i) || (done_i & oldest_o) != '0;

  always_comb begin
    cause_o = CauseNone;
    for (int i = 0; i < Contexts; i++) if (oldest_o[i]) cause_o = cause_e'(cause_o | causes_i[i]);
  end

  always_ff @(posedge clk_i) begin
    room_o <= (free_i & after(youngest_o)) != '0;
    if (clear_i) begin
      loading_o <= 1'b0;
      clears_o <= '1;
      youngest_o <= Contexts'(1) << Contexts - 1;
      oldest_o <= Contexts'(1);
    end else begin
      loading_o <= start_i ? loads_i : loading_o && !retire_i;
      clears_o  <= retires ? oldest_o : '0;
      if (start_i && !loads_i) youngest_o <= after(youngest_o);
      if (retires) oldest_o <= after(oldest_o);
    end
  end

  pqa_assert u_starts_only_a_free_context (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i((starts_o & ~free_i) == '0)
  );

endmodule
