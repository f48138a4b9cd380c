// The five operations, as lines that launch units. A line waits until the units that it names, and
// those that it launches, are idle. There is no branch, and one program serves every set.
//
// The write bus has no arbiter. The waits keep its sources apart, and so does a hash's input: no
// output comes until the unit that writes that input has finished.
module pqa_hqc_program
  import pqa_hqc_pkg::*;
(
    input  logic   clk_i,
    input  line_t  line_i,
    output order_t order_o  // one cycle later
);

  localparam units_t None = '0;
  localparam units_t All = '1;
  localparam units_t Intake = '{intake: 1'b1, default: 1'b0};
  localparam units_t Reader = '{reader: 1'b1, default: 1'b0};
  localparam units_t Hasher = '{hasher: 1'b1, default: 1'b0};
  localparam units_t Filler = '{filler: 1'b1, default: 1'b0};
  localparam units_t Sampler = '{sampler: 1'b1, default: 1'b0};
  localparam units_t Multiplier = '{multiplier: 1'b1, default: 1'b0};
  localparam units_t Combiner = '{combiner: 1'b1, default: 1'b0};
  localparam units_t Encoder = '{encoder: 1'b1, default: 1'b0};
  localparam units_t Decoder = '{decoder: 1'b1, default: 1'b0};
  localparam units_t ScratchEraser = '{scratch_eraser: 1'b1, default: 1'b0};
  localparam units_t StreamEraser = '{stream_eraser: 1'b1, default: 1'b0};
  localparam units_t FirstList = '{first_list: 1'b1, default: 1'b0};

  function automatic order_t run(units_t units, logic [2:0] job = '0, units_t after = None);
    return '{awaited: after | units, launched: units, span: ReadSeed, job: job};
  endfunction

  function automatic order_t read(span_e span, units_t after = None);
    return '{awaited: after | Reader, launched: Reader, span: span, job: '0};
  endfunction

  function automatic order_t hash(hash_e job, span_e span, units_t after = None);
    return '{awaited: after | Hasher | Reader, launched: Hasher | Reader, span: span, job: job};
  endfunction

  localparam order_t Finish = run(None, '0, All);

  function automatic order_t load_public(line_t step);
    unique case (step)
      0: return run(Intake);
      1: return hash(HashKeyDigest, ReadKey);
      2: return hash(HashH, ReadRho);
      default: return Finish;
    endcase
  endfunction

  // Key generation, up to the point at which the product h y is under way and x is being marked.
  localparam line_t KeyPairLines = 12;

  function automatic order_t key_pair(line_t step);
    unique case (step)
      0: return run(Intake);
      1: return run(Filler, FillFromBus);
      2: return hash(HashASigma, ReadSeed, Intake);
      3: return hash(HashDRho, ReadA);
      4: return hash(HashKeyStream, ReadD);
      5: return hash(HashH, ReadRho);
      6: return run(Sampler, ListY);
      7: return run(Sampler, Unmark);
      8: return run(Sampler, CountX);
      9: return run(Sampler, Unmark);
      10: return run(Sampler, MarkX);
      default: return run(Multiplier, KeyTimesFirst, Filler | Hasher);
    endcase
  endfunction

  function automatic order_t load_private(line_t step);
    unique case (step)
      KeyPairLines + 0: return run(ScratchEraser);
      KeyPairLines + 1: return run(Combiner, CombineS, Sampler | ScratchEraser);
      KeyPairLines + 2: return hash(HashKeyDigest, ReadKey);
      KeyPairLines + 3: return run(Multiplier, EraseList);
      default: return step < KeyPairLines ? key_pair(step) : Finish;
    endcase
  endfunction

  function automatic order_t keygen(line_t step);
    unique case (step)
      KeyPairLines + 0: return read(SendSeed);
      KeyPairLines + 1: return run(ScratchEraser, '0, Reader);
      KeyPairLines + 2: return run(Combiner, CombineS, Sampler | ScratchEraser);
      KeyPairLines + 3: return read(SendKey);
      KeyPairLines + 4: return run(StreamEraser);
      KeyPairLines + 5: return run(Multiplier, EraseList);
      default: return step < KeyPairLines ? key_pair(step) : Finish;
    endcase
  endfunction

  function automatic order_t encaps(line_t step);
    unique case (step)
      0: return run(Filler, FillHToFirst);
      1: return run(Intake);
      2: return hash(HashKTheta, ReadHashPrefix);
      3: return read(ReadMessage, Intake);
      4: return run(Encoder);
      5: return hash(HashNoiseStream, ReadTheta);
      6: return run(Sampler, ListR2, FirstList);
      7: return run(Sampler, Unmark);
      8: return run(Multiplier, NoiseTimesFirst, Filler);
      9: return run(Filler, FillSToOther);
      10: return read(SendSecret, Hasher);
      11: return run(Sampler, MarkR1);
      12: return run(ScratchEraser, '0, Reader);
      13: return run(Sampler, MarkReplaced);
      14: return run(Combiner, CombineU, Sampler | ScratchEraser);
      15: return read(SendCiphertext);
      16: return run(Multiplier, NoiseTimesOther, Filler);
      17: return run(Sampler, MarkE, Combiner);
      18: return run(Sampler, MarkReplaced);
      19: return run(Combiner, CombineV, Sampler | Encoder);
      20: return run(StreamEraser);
      21: return run(Multiplier, EraseList);
      default: return Finish;
    endcase
  endfunction

  function automatic order_t decaps(line_t step);
    unique case (step)
      0: return run(Filler | Intake, FillFromBus);
      1: return run(Sampler, ListY);
      2: return run(Sampler, Unmark);
      3: return run(Multiplier, KeyTimesFirst, Filler);
      4: return run(Filler, FillHToOther);
      5: return run(Decoder);
      6: return run(Combiner, CombineNoisyCodeword, Intake | Sampler);
      7: return run(Multiplier, EraseList);
      8: return run(Filler, FillSToFirst);
      9: return hash(HashKTheta, ReadHashPrefix);
      10: return read(ReadMessage, Decoder);
      11: return run(Encoder);
      12: return hash(HashNoiseStream, ReadTheta);
      13: return run(Sampler, ListR2, FirstList | Multiplier | Combiner);
      14: return run(Sampler, Unmark);
      15: return run(Multiplier, NoiseTimesOther);
      16: return hash(HashRejection, ReadRejectionPrefix);
      17: return read(ReadCiphertext);
      18: return run(Sampler, MarkR1);
      19: return run(Sampler, MarkReplaced);
      20: return run(Combiner, CombineU, Sampler);
      21: return run(Multiplier, NoiseTimesFirst, Filler);
      22: return run(Sampler, MarkE, Combiner);
      23: return run(Sampler, MarkReplaced);
      24: return run(Combiner, CombineV, Sampler | Encoder);
      25: return run(StreamEraser);
      26: return run(Multiplier, EraseList);
      27: return read(SendSecret, Combiner | Hasher);
      28: return run(ScratchEraser, '0, Reader);
      default: return Finish;
    endcase
  endfunction

  function automatic order_t order_at(line_t line);
    if (line >= DecapsLine) return decaps(line - DecapsLine);
    if (line >= EncapsLine) return encaps(line - EncapsLine);
    if (line >= KeygenLine) return keygen(line - KeygenLine);
    if (line >= LoadPrivateLine) return load_private(line - LoadPrivateLine);
    return load_public(line - LoadPublicLine);
  endfunction

  localparam int unsigned Lines = 2 ** $bits(line_t);

  order_t orders[Lines];

  for (genvar line = 0; line < Lines; line++) begin : g_line
    localparam order_t Order = order_at(line_t'(line));

    assign orders[line] = Order;
  end

  always_ff @(posedge clk_i) order_o <= orders[line_i];

endmodule
