// The control logic of a Rainbow core at shipping size, in three parts. The datapath is cut out, so
// any system may be singular, any signature may match, and every stream and unit may take any time.
module pqa_rainbow_proof
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter bit Large = 1'b0
) (
    input logic        clk_i,
    input logic        rst_i,
    input logic [31:0] request_inputs_i,
    input logic [31:0] schedule_inputs_i,
    input logic [7:0]  memory_inputs_i
);

  localparam set_t Set = Large ? RainbowI : Rainbow171212;
  localparam shape_t Shape = '{
      bits: Set.bits, v: Set.v, o: Set.o1, stride: Large ? 5 : 3, contexts: Large ? 2 : 3,
      ahead: !Large
  };

  logic booted;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  pqa_rainbow_request_checker #(.Shape(Shape)) u_request (.*, .inputs_i(request_inputs_i));
  pqa_rainbow_schedule_checker #(.Shape(Shape)) u_schedule (.*, .inputs_i(schedule_inputs_i));
  pqa_rainbow_memory_checker #(.Shape(Shape)) u_memory (.*, .inputs_i(memory_inputs_i));

endmodule
