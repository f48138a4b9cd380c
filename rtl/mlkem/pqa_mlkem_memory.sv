// One of the core's memories: a region for each context or slot, one writer and one reader.
//
// The read that uses a word for the last time erases it, so the working memories are zero again
// when their request is over, at no cost in time. Every port is registered, since a block RAM may
// lie far from its users. A read may come in the cycle after its word's write. Its data shows
// ReadLatency cycles later, and data_o is zero in all other cycles, so readers join memories by OR.
module pqa_mlkem_memory
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Width       = 64,
    parameter int unsigned OffsetWidth = 8,
    parameter int unsigned Depth       = MaxDepth,
    // The regions are slots, and a wipe may spare those of the loaded keys. Otherwise they are
    // contexts.
    parameter bit          HoldsKeys   = 1'b0,

    localparam int unsigned RegionWidth = HoldsKeys ? $bits(slot_t) : $bits(context_t)
) (
    input logic   clk_i,
    input sweep_t sweep_i,

    input logic                   write_i,
    input logic [RegionWidth-1:0] write_region_i,
    input logic [OffsetWidth-1:0] write_offset_i,
    input logic [      Width-1:0] write_data_i,

    input  logic                   read_i,
    input  logic                   erase_i,        // with read_i
    input  logic [RegionWidth-1:0] read_region_i,
    input  logic [OffsetWidth-1:0] read_offset_i,
    output logic [      Width-1:0] data_o
);

  localparam int unsigned Regions = HoldsKeys ? Depth + LoadedSlots : Depth;
  localparam int unsigned AddressWidth = $clog2(Regions) + OffsetWidth;
  typedef logic [AddressWidth-1:0] address_t;

  if (AddressWidth > SweepWidth) begin : g_too_deep
    $error("a wipe would not reach all of this memory");
  end

  address_t write_address_q, read_address_q, swept;
  logic [Width-1:0] write_data_q, word;
  logic write_q, erase_q, reading_q, hides_q, spared, unused;

  assign swept = address_t'(sweep_i.address);
  assign spared = HoldsKeys && (
      (slot_t'(swept >> OffsetWidth) == PublicSlot && sweep_i.spares_public) ||
      (slot_t'(swept >> OffsetWidth) == PrivateSlot && sweep_i.spares_private));
  // A smaller Depth needs fewer of these bits.
  assign unused = ^{sweep_i.address, write_region_i, read_region_i};

  always_ff @(posedge clk_i) begin
    write_q <= write_i && !sweep_i.active;
    write_address_q <= address_t'({write_region_i, write_offset_i});
    write_data_q <= write_data_i;

    erase_q <= sweep_i.active ? !spared : read_i && erase_i;
    read_address_q <= sweep_i.active ? swept : address_t'({read_region_i, read_offset_i});
    reading_q <= read_i && !sweep_i.active;
    hides_q <= !reading_q;
    data_o <= hides_q ? '0 : word;
  end

  pqa_erasing_ram #(
      .Width       (Width),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i   (write_data_q),
      .erase_i        (erase_q),
      .read_address_i (read_address_q),
      .read_data_o    (word)
  );

endmodule
