// A memory of one byte string for each context. The ports and timing are pqa_mlkem_memory's.
module pqa_mlkem_string
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic        clk_i,
    input sweep_t      sweep_i,
    input word_write_t write_i,

    input  logic        read_i,
    input  logic        erase_i,
    input  context_t    owner_i,
    input  word_count_t address_i,
    output word_t       data_o
);

  pqa_mlkem_memory #(
      .OffsetWidth($bits(word_count_t)),
      .Depth      (Depth)
  ) u_memory (
      .clk_i,
      .sweep_i,
      .write_i       (write_i.valid),
      .write_region_i(write_i.owner),
      .write_offset_i(write_i.address),
      .write_data_i  (write_i.data),
      .read_i,
      .erase_i,
      .read_region_i (owner_i),
      .read_offset_i (address_i),
      .data_o
  );

endmodule
