// Keccak-f[1600] and the four functions that FIPS 202 builds on it.
package pqa_keccak_pkg;

  localparam int unsigned KeccakRounds = 24;
  localparam int unsigned StateLanes = 25;
  // The largest rate, SHAKE128's. No other lane is ever written or read from outside.
  localparam int unsigned RateLanes = 21;

  // Lane (x, y) has index x + 5y, which is also its place in a block.
  typedef logic [63:0] keccak_lane_t;
  typedef logic [RateLanes-1:0] lane_set_t;
  // A round constant can have only its bits 2^j - 1 set. Bit j of this type stands for that one.
  typedef logic [6:0] round_constant_t;

  typedef enum logic [1:0] {
    Sha3With256,
    Sha3With512,
    Shake128,
    Shake256
  } sha3_function_e;

  function automatic logic [4:0] rate_in_lanes(sha3_function_e hash);
    unique case (hash)
      Sha3With512: return 5'd9;
      Shake128: return 5'd21;
      default: return 5'd17;
    endcase
  endfunction

  // Algorithms 5 and 6: seven bits a round from one linear feedback shift register.
  function automatic round_constant_t [31:0] round_constants();
    logic [32*7-1:0] bits = '0;
    logic [7:0] register = 8'h01;
    for (int unsigned t = 0; t < 7 * KeccakRounds; t++) begin
      bits[t]  = register[0];
      register = (register << 1) ^ (register[7] ? 8'h71 : 8'h00);
    end
    return bits;
  endfunction

  // Algorithm 2: how far rho rotates a lane.
  function automatic int unsigned rho_offset(int unsigned lane);
    int unsigned x = 1, y = 0, next_y;
    for (int unsigned t = 0; t < StateLanes - 1; t++) begin
      if (x + 5 * y == lane) return ((t + 1) * (t + 2) / 2) % 64;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
    return 0;
  endfunction

endpackage
