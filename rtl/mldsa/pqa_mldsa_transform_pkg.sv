// The latencies of the units that frames pass through, and the order of the transform's frames.
package pqa_mldsa_transform_pkg;
  import pqa_mldsa_pkg::*;

  // A unit that is built alone uses only some of these.
  // verilator lint_off UNUSEDPARAM

  localparam int unsigned MultiplierLatency = 6;
  localparam int unsigned ButterflyLatency = MultiplierLatency + 2;
  localparam int unsigned ForwardLatency = 144;
  localparam int unsigned InverseLatency = 174;
  localparam int unsigned DotLatency = 9;
  localparam int unsigned RounderLatency = 11;
  localparam int unsigned PackerLatency = 7;  // at most, from a frame's last quad to its last word

  // verilator lint_on UNUSEDPARAM

  // The position of the quad that comes in a frame's cycle n. The inverse's output is in order.
  function automatic position_t forward_input(position_t n);
    return {n[3], n[4], n[5], n[0], n[1], n[2]};
  endfunction

  function automatic position_t forward_output(position_t n);
    return {n[4], n[5], n[0], n[1], n[2], n[3]};
  endfunction

  function automatic position_t inverse_input(position_t n);
    return {n[4:0], n[5]};
  endfunction

endpackage
