// The operations of pqa_mac, with B = 2^Width.
package pqa_mac_pkg;

  typedef enum logic [2:0] {
    MacAdd,       // sum + a * b
    MacSubtract,  // sum - a * b
    MacLoad,      // a * b
    MacBias,      // 2^BiasLog2 * B + a * b, so that a truncated product errs upwards
    MacShift      // floor(sum / B) + a * b, which starts the next column
  } mac_op_e;

endpackage
