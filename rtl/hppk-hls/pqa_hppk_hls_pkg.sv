// The sets of the hppk-hls core, and what its parts exchange.
package pqa_hppk_hls_pkg;
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;

  // Sets 1 to 4 are hppk-kem-32 with m = 2, 2, 3 and 3. Their rings show only in the private key.
  localparam logic [255:0] SetMask = 256'b11110;
  localparam int unsigned MaxNoise = 3;

  localparam int unsigned ElementBytes = 4;
  localparam int unsigned CoefficientBytes = 9;
  localparam int unsigned SumBytes = 14;
  localparam int unsigned Segments = 8;
  localparam int unsigned Powers = 3;

  typedef logic [8*ElementBytes-1:0] element_t;
  typedef logic [8*CoefficientBytes-1:0] coefficient_t;
  typedef logic [pqa_xls_hppk_accumulate_pkg::OutBits-1:0] sum_t;
  typedef logic [4:0] key_address_t;

  // A term's place in its sum.
  typedef struct packed {
    logic valid;
    logic first;
    logic last;
  } term_t;

  // One cycle's work for the datapath, on the bytes that were taken for it. All zero is none.
  typedef struct packed {
    logic         drawing;    // an encapsulation still needs its x and u
    logic         write_key;  // the bytes are the coefficient at `address`
    logic         new_x;      // they are x, and x mod p is a piece of the secret
    logic         new_u;      // they are u[noise]
    term_t        term;       // add the coefficient at `address` times u[noise] * x^power mod p
    logic [1:0]   noise;
    logic [1:0]   power;
    key_address_t address;
  } order_t;

  function automatic logic has_three_noises(logic [7:0] set_id);
    return set_id inside {8'd3, 8'd4};
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic profile_t profile_of(command_t command);
    // verilator lint_on UNUSEDSIGNAL
    localparam int unsigned ColumnBytes = 2 * Powers * CoefficientBytes;
    return '{
        has_set: SetMask[command.set_id],
        has_opcode: command.opcode inside {OpcodeLoadPublic, OpcodeEncaps},
        has_batch: command.batch == 8'd1,
        public_key_bytes: size_t'(has_three_noises(command.set_id) ? 3 * ColumnBytes : 2 * ColumnBytes),
        ciphertext_bytes: size_t'(2 * Segments * SumBytes),
        secret_bytes: size_t'(Segments * ElementBytes),
        default: '0
    };
  endfunction

endpackage
