// One of the core's memories: one writer, one reader, and a sweep that outranks both.
//
// Every port is registered, since a block RAM may lie far from its users. A read may come two
// cycles after its word's write. Its data shows ReadLatency cycles later, and data_o is zero in all
// other cycles, so readers join memories by OR.
module pqa_mldsa_memory #(
    parameter int unsigned Width        = 92,
    parameter int unsigned AddressWidth = 9,
    // The reader can zero a word as it reads it. A sweep then uses both ports, and so takes only
    // the addresses of the lower half.
    parameter bit          Erases       = 1'b0
) (
    input logic clk_i,

    input logic        sweeps_i,
    input logic [10:0] swept_i,   // its low bits are the address

    input logic                    write_i,
    input logic [AddressWidth-1:0] write_address_i,
    input logic [       Width-1:0] write_data_i,

    input  logic                    read_i,
    input  logic                    erase_i,         // with read_i
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] data_o
);

  typedef logic [AddressWidth-1:0] address_t;

  localparam address_t OtherHalf = address_t'(2 ** (AddressWidth - 1));

  address_t swept_q, write_address_q, read_address_q;
  logic [Width-1:0] write_data_q, word;
  logic sweeps_q, write_q, reading_q, hides_q, unused;

  assign unused = ^{swept_i, erase_i};

  (* keep *)
  always_ff @(posedge clk_i) {sweeps_q, swept_q} <= {sweeps_i, address_t'(swept_i)};

  (* keep *)
  always_ff @(posedge clk_i) hides_q <= !reading_q;

  // Memories that share an address would otherwise share its register, with up to 58 blocks.
  (* keep *)
  always_ff @(posedge clk_i) begin
    write_address_q <= sweeps_q ? swept_q : write_address_i;
    read_address_q  <= Erases && sweeps_q ? swept_q ^ OtherHalf : read_address_i;
  end

  always_ff @(posedge clk_i) begin
    write_q <= write_i || sweeps_q;
    write_data_q <= sweeps_q ? '0 : write_data_i;
    reading_q <= read_i;
    data_o <= hides_q ? '0 : word;
  end

  if (Erases) begin : g_erasing
    logic erase_q;

    always_ff @(posedge clk_i) erase_q <= sweeps_q || (read_i && erase_i);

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
  end else begin : g_plain
    pqa_ram #(
        .Width       (Width),
        .AddressWidth(AddressWidth)
    ) u_ram (
        .clk_i,
        .write_i        (write_q),
        .write_address_i(write_address_q),
        .write_data_i   (write_data_q),
        .read_address_i (read_address_q),
        .read_data_o    (word)
    );
  end

endmodule
