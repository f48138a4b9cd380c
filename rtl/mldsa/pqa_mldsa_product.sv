// The operands of the rows, in the NTT domain: the vector, and the keys' own vectors. It multiplies
// four columns at once, each from its own bank.
//
// A bank's left operand is the matrix's or the key's, or zero. Bank n of the key memory holds s1,
// 2^11 s2, t0 and -2^13 t1 in turn.
module pqa_mldsa_product
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_transform_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    // verilator lint_off UNUSEDSIGNAL
    input sweep_t sweep_i,
    input beat_t  storing_i,  // a forward frame's beat, with its quad
    input quad_t  quad_i,
    input beat_t  reading_i,  // a row's beat. Its sum leaves ReadLatency + 2 + DotLatency later
    // verilator lint_on UNUSEDSIGNAL

    output matrix_read_t             matrix_read_o,
    input  quad_t        [Banks-1:0] matrix_i,

    output logic  valid_o,
    output quad_t quad_o
);

  localparam int unsigned PublicBank = Banks - 1;

  position_t position, stored_position;
  banks_t key_banks_q;
  logic [8:0] key_address_q, vector_address_q[1:2];
  logic [2:1] reads_q;
  logic [ReadLatency+2:1] sends_q, adds_q;
  logic reads, is_last_half, stores;

  assign reads = reading_i.valid && reading_i.frame.inverse;
  assign is_last_half = !reading_i.is_first_half;  // or the only frame
  assign position = inverse_input(reading_i.beat);
  assign stores = storing_i.valid && !storing_i.frame.inverse;
  assign stored_position = forward_output(storing_i.beat);

  always_ff @(posedge clk_i) begin
    matrix_read_o <= '{
        banks: !reads ? '0 : is_last_half ? reading_i.frame.matrix_banks : '1,
        is_private: reading_i.frame.is_private,
        row: reading_i.frame.row,
        upper: reading_i.frame.wide && is_last_half,
        position: position
    };
    key_banks_q <= reads && is_last_half ? reading_i.frame.key_banks : '0;
    key_address_q <= {reading_i.frame.row, position};
    // The vector is read a cycle later, while the left operands are joined.
    vector_address_q[1] <= {1'b0, is_last_half ? reading_i.frame.vector_slot : 2'd0, position};
    vector_address_q[2] <= vector_address_q[1];
    reads_q <= {reads_q[1], reads};
    sends_q <= {sends_q[ReadLatency+1:1], reads && is_last_half};
    adds_q <= {adds_q[ReadLatency+1:1], reads && is_last_half && reading_i.frame.wide};
  end

  quad_t [Banks-1:0] key, left_q, right;

  always_ff @(posedge clk_i) left_q <= matrix_i | key;

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    pqa_mldsa_memory u_key (
        .clk_i,
        .sweeps_i       (bank == PublicBank ? sweep_i.others : sweep_i.private_key),
        .swept_i        (sweep_i.address),
        .write_i        (stores && storing_i.frame.key_banks[bank]),
        .write_address_i({storing_i.frame.row, stored_position}),
        .write_data_i   (quad_i),
        .read_i         (key_banks_q[bank]),
        .erase_i        (1'b0),
        .read_address_i (key_address_q),
        .data_o         (key[bank])
    );

    pqa_mldsa_memory u_vector (
        .clk_i,
        .sweeps_i       (sweep_i.scratch),
        .swept_i        (sweep_i.address),
        .write_i        (stores && storing_i.frame.vector_banks[bank]),
        .write_address_i({1'b0, storing_i.frame.vector_slot, stored_position}),
        .write_data_i   (quad_i),
        .read_i         (reads_q[2]),
        .erase_i        (1'b0),
        .read_address_i (vector_address_q[2]),
        .data_o         (right[bank])
    );
  end

  pqa_mldsa_dot u_dot (
      .clk_i,
      .halt_i,
      .valid_i(sends_q[ReadLatency+2]),
      .adds_i (adds_q[ReadLatency+2]),
      .a_i    (left_q),
      .b_i    (right),
      .valid_o,
      .quad_o
  );

endmodule
