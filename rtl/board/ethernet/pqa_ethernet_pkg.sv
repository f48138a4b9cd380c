// What the parts of the Ethernet link share. api/ethernet.py defines what goes on the wire.
package pqa_ethernet_pkg;

  localparam int unsigned Ports = 4;  // the core's inputs, as a record numbers them
  localparam int unsigned Pdi = 0, Sdi = 1, Rdi = 2, Kdi = 3;

  // Of a word in its stream, or of a request among those with a body. It counts from the epoch's start.
  typedef logic [15:0] position_t;

  typedef struct packed {
    logic [31:0] address;
    logic [15:0] port;
  } peer_t;

  // A word on its way to a port.
  typedef struct packed {
    logic [7:0]  mark;  // of a coin, its round; of any other word, whether it ends its packet
    logic [63:0] data;
  } entry_t;

  // A word on its way to the host.
  typedef struct packed {
    logic [pqa_datagram_pkg::TagBits-1:0] tag;
    logic [63:0] data;
  } tagged_t;

  // For each bit of the next remainder, the bits that it sums. As 32 steps in a row, the sums would
  // be synthesised as chains.
  function automatic logic [31:0][31:0] crc_taps();
    logic [31:0][31:0] taps;
    for (int source = 0; source < 32; source++) begin
      logic [31:0] value = 32'd1 << source;
      for (int step = 0; step < 32; step++) begin
        value = (value >> 1) ^ ({32{value[0]}} & pqa_datagram_pkg::CrcPolynomial);
      end
      for (int i = 0; i < 32; i++) taps[i][source] = value[i];
    end
    return taps;
  endfunction

  localparam logic [31:0][31:0] CrcTaps = crc_taps();

  // The remainder starts as all ones, and is sent inverted.
  function automatic logic [31:0] crc_after(logic [31:0] remainder, logic [31:0] beat);
    logic [31:0] value;
    for (int i = 0; i < 32; i++) value[i] = ^((remainder ^ beat) & CrcTaps[i]);
    return value;
  endfunction

endpackage
