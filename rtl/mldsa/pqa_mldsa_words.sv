// The three memories of byte strings. The store holds the keys' slots and a request's seeds, the
// inbox feeds the unpacker, and the outbox holds what the packer has made.
//
// Each has two writers, whom the microcode keeps apart.
module pqa_mldsa_words
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    // verilator lint_off UNUSEDSIGNAL
    input sweep_t        sweep_i,
    input bus_t          bus_i,
    // verilator lint_on UNUSEDSIGNAL
    input digest_write_t digest_i,
    input word_write_t   packed_i,

    input  word_read_t store_read_i,
    output word_t      store_o,
    input  word_read_t inbox_read_i,
    output word_t      inbox_o,
    input  word_read_t outbox_read_i,
    input  logic       erase_i,
    output word_t      outbox_o
);

  pqa_mldsa_memory #(
      .Width       ($bits(word_t)),
      .AddressWidth($bits(address_t))
  ) u_store (
      .clk_i,
      .sweeps_i       (sweep_i.store),
      .swept_i        (sweep_i.address),
      .write_i        (bus_i.to_store || digest_i.to_store),
      .write_address_i(digest_i.to_store ? digest_i.address : bus_i.address),
      .write_data_i   (digest_i.to_store ? digest_i.data : bus_i.data),
      .read_i         (store_read_i.valid),
      .erase_i        (1'b0),
      .read_address_i (store_read_i.address),
      .data_o         (store_o)
  );

  pqa_mldsa_memory #(
      .Width       ($bits(word_t)),
      .AddressWidth($bits(address_t)),
      .Erases      (1'b1)
  ) u_inbox (
      .clk_i,
      .sweeps_i       (sweep_i.scratch),
      .swept_i        (sweep_i.address),
      .write_i        (bus_i.to_inbox || digest_i.to_inbox),
      .write_address_i(digest_i.to_inbox ? digest_i.address : bus_i.address),
      .write_data_i   (digest_i.to_inbox ? digest_i.data : bus_i.data),
      .read_i         (inbox_read_i.valid),
      .erase_i        (1'b0),
      .read_address_i (inbox_read_i.address),
      .data_o         (inbox_o)
  );

  pqa_mldsa_memory #(
      .Width       ($bits(word_t)),
      .AddressWidth($bits(address_t)),
      .Erases      (1'b1)
  ) u_outbox (
      .clk_i,
      .sweeps_i       (sweep_i.others),
      .swept_i        (sweep_i.address),
      .write_i        (packed_i.valid || digest_i.to_outbox),
      .write_address_i(digest_i.to_outbox ? digest_i.address : packed_i.address),
      .write_data_i   (digest_i.to_outbox ? digest_i.data : packed_i.data),
      .read_i         (outbox_read_i.valid),
      .erase_i,
      .read_address_i (outbox_read_i.address),
      .data_o         (outbox_o)
  );

  pqa_assert u_one_writer_at_a_time (
      .clk_i,
      .rst_i(halt_i),
      .holds_i(({bus_i.to_store, bus_i.to_inbox, packed_i.valid} &
                {digest_i.to_store, digest_i.to_inbox, digest_i.to_outbox}) == '0)
  );

endmodule
