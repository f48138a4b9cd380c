// One round of Keccak-f[1600] (FIPS 202, section 3.3), with no register.
module pqa_keccak_round
  import pqa_keccak_pkg::*;
(
    input  keccak_lane_t    state_i   [StateLanes],
    input  round_constant_t constant_i,
    output keccak_lane_t    state_o   [StateLanes]
);

  function automatic keccak_lane_t rotated(keccak_lane_t lane, int unsigned by);
    return (lane << by) | (lane >> (64 - by));
  endfunction

  keccak_lane_t parity[5], moved[StateLanes], iota;

  always_comb begin
    iota = '0;
    for (int unsigned j = 0; j < 7; j++) iota[2**j-1] = constant_i[j];
  end

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];

    for (genvar y = 0; y < 5; y++) begin : g_lane
      localparam int unsigned Lane = x + 5 * y;
      localparam int unsigned Offset = rho_offset(Lane);

      // Theta, rho and pi.
      assign moved[y+5*((2*x+3*y)%5)] = rotated(
          state_i[Lane] ^ parity[(x+4)%5] ^ rotated(parity[(x+1)%5], 1), Offset
      );
      // Chi and iota.
      assign state_o[Lane] = moved[Lane] ^ (~moved[(x+1)%5+5*y] & moved[(x+2)%5+5*y]) ^
          (Lane == 0 ? iota : '0);
    end
  end

endmodule
