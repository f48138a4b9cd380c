// Stops a bench in which a core breaks the contract that the shell's proofs rely on.
//
// runner.py adds this file to every core's model, and it binds itself into the shell.
module pqa_contract_monitor
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Depth  = 1,
    parameter bit          Duplex = 1'b0
) (
    input logic           clk_i,
    input logic           rst_i,
    input command_t       command_o,
    input logic           run,
    input logic           start_o,
    input logic           retire_o,
    input logic           clear_o,
    input logic           cancel_o,
    input logic           zeroise_o,
    input field_word_t    field_o,
    input field_word_t    secret_field_o,
    input logic           field_valid_o,
    input logic           secret_field_valid_o,
    input logic           result_ready_o,
    input logic           secret_result_ready_o,
    input profile_t       profile_i,
    input cause_e         cause_i,
    input logic     [3:0] coins_used_i,
    input logic           field_ready_i,
    input logic           secret_field_ready_i,
    input logic           result_secret_i,
    input logic           result_valid_i,
    input logic           secret_result_valid_i,
    input logic           done_i,
    input logic           wiping_i
);

  logic booted_q = 1'b0;
  logic checks, kept;

  assign checks = booted_q && !rst_i;

  if (Duplex) begin : g_contract
    pqa_duplex_contract_checker #(
        .Depth(Depth)
    ) u_rules (
        .enable_i(checks),
        .command_i(command_o),
        .start_i(start_o),
        .retire_i(retire_o),
        .wipe_i(cancel_o || zeroise_o),
        .field_valid_i({secret_field_valid_o, field_valid_o}),
        .field_empty_i({secret_field_o.count == 0, field_o.count == 0}),
        .field_ready_i({secret_field_ready_i, field_ready_i}),
        .result_valid_i({secret_result_valid_i, result_valid_i}),
        .result_ready_i({secret_result_ready_o, result_ready_o}),
        .kept_o(kept),
        .*
    );
  end else begin : g_contract
    pqa_contract_checker u_rules (
        .enable_i(checks),
        .command_i(command_o),
        .run_i(run),
        .start_i(start_o),
        .clear_i(clear_o),
        .wipe_i(cancel_o || zeroise_o),
        .result_ready_i(result_ready_o),
        .kept_o(kept),
        .*
    );
  end

  always @(posedge clk_i) begin
    // At time 0 the random power-up values can give this module an edge that the shell never sees.
    if (rst_i && $time > 0) booted_q <= 1'b1;
    if (checks) begin
      assert (kept)
      else begin
        $fatal(1, "the core broke its contract: a 0 marks the rule in %b", g_contract.u_rules.rules);
      end
    end
  end

endmodule

bind pqa_shell pqa_contract_monitor #(.Depth(Depth), .Duplex(Duplex)) u_contract (.*);
