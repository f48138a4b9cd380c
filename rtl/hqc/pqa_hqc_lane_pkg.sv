// What passes along the multiplier's chain of lanes.
package pqa_hqc_lane_pkg;

  import pqa_hqc_pkg::*;

  // Eight banks of 32 bits hold any 224 consecutive bits.
  localparam int unsigned Banks = 8;
  localparam int unsigned WindowPieces = Banks - 1;
  localparam int unsigned WindowBits = 32 * WindowPieces;
  // From a lane's step_i to its sum_o.
  localparam int unsigned LaneLatency = 10;

  typedef logic [WindowBits-1:0] window_t;
  // Wide enough for any count of lanes. Synthesis drops the bits that are not used.
  typedef logic [7:0] slot_t;
  typedef logic [4:0] lane_t;

  // Each lane adds the window that starts at `origin` of X^p times an operand, where p is in `slot`
  // of its list.
  typedef struct packed {
    logic      valid;
    logic      operand;
    slot_t     slot;
    position_t origin;
  } step_t;

  // A position for one lane's list, or an order to empty that slot in every lane.
  typedef struct packed {
    logic      stores;
    logic      erases;
    lane_t     lane;
    slot_t     slot;
    position_t position;
  } entry_t;

endpackage
