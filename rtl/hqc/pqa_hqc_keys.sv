// The polynomials h and s of the public slot, and of the private key's own public key.
module pqa_hqc_keys
  import pqa_hqc_pkg::*;
(
    input logic clk_i,

    input write_t write_i,

    input  logic     reads_private_i,  // steady
    input  address_t address_i,
    output word_t    word_o            // three cycles later
);

  word_t [1:0] words;
  logic reads_private_q, unused_routes;

  for (genvar slot = 0; slot < 2; slot++) begin : g_slot
    pqa_hqc_memory u_memory (
        .clk_i,
        .write_i        (slot == 0 ? write_i.to_public_key : write_i.to_private_key),
        .write_address_i(write_i.address),
        .write_data_i   (write_i.data),
        .read_address_i (address_i),
        .read_data_o    (words[slot])
    );
  end

  always_ff @(posedge clk_i) begin
    reads_private_q <= reads_private_i;
    word_o <= words[reads_private_q];
  end

  assign unused_routes = ^{write_i.to_text, write_i.to_sampler, write_i.to_filler};

endmodule
