// Looks an instruction up: what the shell must know of it a cycle later, and its set's shape.
module pqa_smes_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input  command_t             command_i,
    // verilator lint_on UNUSEDSIGNAL
    output profile_t             profile_o,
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

  always_ff @(posedge clk_i) begin
    {profile_o, set_o, shape_o, ring_o} <= '0;
    last_item_o <= item_t'(command_i.batch - 1'b1);
    profile_o.has_opcode <= command_i.opcode inside {OpcodeLoadPrivate, OpcodeEncaps, OpcodeDecaps};
    profile_o.has_batch <= command_i.batch == 1 ||
        (command_i.opcode == OpcodeEncaps && command_i.batch inside {[1 : 8'(MaxBatch)]});

    for (int unsigned i = 0; i < Sets; i++) begin
      automatic int unsigned s = SmallestRing + i, n = s * s, m = 2 * n;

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
        set_o <= set_t'(i);
        shape_o <= '{4'(s), 7'(n), lane_t'(used_lanes(s) - 1), ring_starts(s)};
        ring_o <= RingSizes'(1) << i;
      end
    end
  end

endmodule
