// One reader's copy of the seed memory. The ports and timing are pqa_mlkem_memory's.
module pqa_mlkem_seeds
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned   Depth  = MaxDepth,
    parameter seed_readers_t Reader = '{sender: 1'b1, default: 1'b0}
) (
    input logic        clk_i,
    input sweep_t      sweep_i,
    input seed_write_t bus_i,

    input  logic        read_i,
    input  logic        erase_i,
    input  slot_t       slot_i,
    input  seed_e       seed_i,
    input  logic  [1:0] index_i,
    output word_t       data_o
);

  pqa_mlkem_memory #(
      .OffsetWidth($bits(seed_e) + 2),
      .Depth      (Depth),
      .HoldsKeys  (1'b1)
  ) u_memory (
      .clk_i,
      .sweep_i,
      .write_i       ((bus_i.readers & Reader) != '0),
      .write_region_i(bus_i.slot),
      .write_offset_i({bus_i.seed, bus_i.index}),
      .write_data_i  (bus_i.data),
      .read_i,
      .erase_i,
      .read_region_i (slot_i),
      .read_offset_i ({seed_i, index_i}),
      .data_o
  );

endmodule
