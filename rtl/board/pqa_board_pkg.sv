// Types that the parts of the link share. api/link.py defines what goes on the wire.
package pqa_board_pkg;

  localparam int unsigned Inputs = 4;  // indexed by request_e
  localparam int unsigned Outputs = 2;  // pdo, then sdo: indexed by a reply's `secret`

  typedef logic [$clog2(pqa_link_pkg::LinkMostWords):0] count_t;  // of a frame's words
  typedef logic [$clog2(pqa_link_pkg::LinkMostWords)+2:0] address_t;  // of a byte in its body

  typedef struct packed {
    logic do_abort;
    logic do_zeroise;
    logic [127:0] kdi_data;
    logic [Inputs-2:0][63:0] data;
    logic [Inputs-1:0] last;
    logic [Inputs-1:0] valid;
    logic [Outputs-1:0] ready;
  } to_core_t;

  typedef struct packed {
    logic busy;
    logic [Inputs-1:0] ready;
    logic [Outputs-1:0][63:0] data;
    logic [Outputs-1:0] last;
    logic [Outputs-1:0] valid;
  } from_core_t;

  // Bit n lights LED n of a board that has so many.
  typedef struct packed {
    logic damaged;    // a frame has failed its checksum since the last abort or zeroise
    logic traffic;    // a request came a moment ago
    logic busy;       // the core's
    logic attached;   // a host has spoken since the reset
    logic heartbeat;  // the clock runs, and the reset is over
  } leds_t;

endpackage
