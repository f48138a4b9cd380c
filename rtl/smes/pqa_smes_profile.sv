// Looks an instruction up: what the shell must know of it a cycle later.
//
// It also keeps the set of the last request that started. Requests that overlap all have the set of
// the loaded key.
module pqa_smes_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
#(
    parameter operations_t Operations = '0
) (
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input  command_t             command_i,
    // verilator lint_on UNUSEDSIGNAL
    output profile_t             profile_o,
    input  logic                 start_i,
    output set_t                 set_o,
    output item_t                last_item_o,
    output shape_t               shape_o,
    output logic [RingSizes-1:0] ring_o
);

  function automatic lanes_t ring_starts(int unsigned s);
    lanes_t starts = '0;
    for (int unsigned l = 0; l < used_lanes(s); l += s) starts[l] = 1'b1;
    return starts;
  endfunction

  set_t set_q;

  always_ff @(posedge clk_i) begin
    {profile_o, set_q} <= '0;
    profile_o.has_opcode <= Operations[command_i.opcode];
    profile_o.has_batch <= command_i.batch == 1 ||
        (command_i.opcode == OpcodeEncaps && command_i.batch inside {[1 : 8'(MaxBatch)]});

    for (int unsigned i = 0; i < Sets; i++) begin
      automatic int unsigned n = (SmallestRing + i) ** 2, m = 2 * n;

      if (command_i.set_id == 8'(FirstSet + i)) begin
        profile_o.has_set <= 1'b1;
        profile_o.public_key_bytes <= size_t'(4 * m * (n + 1) * (n + 2) / 2);
        profile_o.private_key_bytes <= size_t'(4 * (m * (m + 1) + 2 * n * n + n * (n + 1)));
        for (int unsigned batch = 1; batch <= MaxBatch; batch++) begin
          if (item_t'(command_i.batch) == item_t'(batch)) begin
            profile_o.ciphertext_bytes <= size_t'(4 * batch * (m + DigestWords));
            profile_o.secret_bytes <= size_t'(4 * batch * DigestWords);
          end
        end
        set_q <= set_t'(i);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      set_o <= set_q;
      last_item_o <= item_t'(command_i.batch - 1'b1);
    end

    {shape_o, ring_o} <= '0;
    for (int unsigned i = 0; i < Sets; i++) begin
      automatic int unsigned s = SmallestRing + i;

      if (set_o == set_t'(i)) begin
        shape_o <= '{s: 4'(s), n: 7'(s * s), ring_starts: ring_starts(s)};
        ring_o  <= RingSizes'(1) << i;
      end
    end
  end

endmodule
