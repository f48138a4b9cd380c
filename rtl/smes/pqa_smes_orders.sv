// The SMES algorithms as a table: each step's orders for the units, a cycle after step_i.
//
// The table is written once for any s, and becomes constants for each set.
module pqa_smes_orders
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,

    input set_t  set_i,
    input step_e step_i,
    input item_t item_i,
    input item_t last_item_i,
    input logic  exchanged_i,
    input logic  plus_i,

    output orders_t orders_o
);

  // The functions take integers for brevity, and keep the bits that their fields have.
  // verilator lint_off UNUSEDSIGNAL

  function automatic walk_t nest(walk_e kind, int outer, int middle, int inner, int address = 0);
    walk_t walk = '0;
    walk.kind = kind;
    walk.last_c = column_t'(outer - 1);
    walk.last_b = 8'(middle - 1);
    walk.last_a = 8'(inner - 1);
    walk.address = address_t'(address);
    return walk;
  endfunction

  function automatic walk_t load(matrix_e first, int matrices, int rows, int columns);
    walk_t walk = nest(WalkLoadKey, matrices, rows, (columns + 1) / 2);
    walk.matrix   = first;
    walk.odd_rows = columns[0];
    return walk;
  endfunction

  function automatic system_t system(int s, int rows, int unknowns, int columns, logic kernel);
    system_t made = '0;
    for (int h = 0; h < MaxChunks; h++) begin
      for (int l = 0; l < Lanes; l++) made.rows[h][l] = l < used_lanes(s) && h * used_lanes(s) + l < rows;
    end
    made.last_chunk = chunk_t'((rows - 1) / used_lanes(s));
    made.last_column = column_t'(columns - 1);
    made.last_unknown = column_t'(unknowns - 1);
    made.kernel = kernel;
    return made;
  endfunction

  function automatic job_t send(int address, int words, logic secret);
    return '{address: address_t'(address), words: 8'(words), secret: secret, default: '0};
  endfunction

  function automatic job_t hash(int address, int words, logic secret, int digest_address);
    job_t job = send(address, words, secret);
    job.hashes = 1'b1;
    job.digest_address = address_t'(digest_address);
    return job;
  endfunction

  // verilator lint_on UNUSEDSIGNAL

  orders_t of_set[Sets];
  int unsigned item_digest, plaintext;
  matrix_e first_factor;

  assign item_digest  = 32'(item_i) * DigestWords;
  assign plaintext    = 32'(plaintext_address(item_i));
  assign first_factor = exchanged_i ? MatrixC : MatrixB;

  for (genvar i = 0; i < Sets; i++) begin : g_set
    localparam int S = SmallestRing + i, N = S * S, Chunks = chunks(S);
    localparam int EvenImage = PlaintextsBase, OddImage = EvenImage + 2 * N;
    // Decapsulation's scalars. y replaces the ciphertext, and the second preimage replaces E_2.
    localparam int Tag = 2 * N, Temporary = Tag + DigestWords, Kernel = Temporary + N;
    localparam int Plus = Temporary, Minus = N, Secret = 0, End = Kernel + N;
    localparam system_t First = system(S, S, S, S, 1'b0), Both = system(S, S, S, 2 * S, 1'b0);
    localparam system_t Large = system(S, N, N, N, 1'b1), Scale = system(S, N, 2, 2, 1'b1);
    // The root is the 29th square, since (q + 1) / 4 = 2^29. The 30th checks it.
    localparam int Squarings = 30;

    orders_t o;

    assign of_set[i] = o;

    always_comb begin
      o = '0;
      case (step_i)
        // Wiping first leaves nothing of a larger key.
        StepWipeKey: o.wipe = '{last: 2 ** $bits(key_address_t) - 1, key: 1'b1};
        StepLoadS: o.walk = load(MatrixUpperS, 2, N, 2 * N + 1);
        StepLoadBC: o.walk = load(MatrixB, 2, N, N);
        StepLoadT: o.walk = load(MatrixT, 1, N, N + 1);

        StepReadCoins: begin
          o.walk = nest(WalkCoins, 1, 1, N);
          o.walk.last_b = 8'(last_item_i);
        end
        StepStreamKey: o.walk = nest(WalkMonomials, N + 1, N + 1, MaxBatch);
        StepHashTag: o.job = hash(plaintext, N, 1'b0, TagsBase | item_digest);
        StepHashSecret: o.job = hash(plaintext, N, 1'b1, SecretsBase | item_digest);
        StepGatherFirst: begin
          o.walk   = nest(WalkGather, 1, 2 * N, 1);
          o.target = address_t'(EvenImage);
        end
        // The next item is gathered meanwhile. What is gathered after the last is never sent.
        StepSendImage: begin
          o.job = send(item_i[0] ? OddImage : EvenImage, 2 * N, 1'b0);
          o.walk = nest(WalkGather, 1, 2 * N, 1);
          o.walk.item = item_i + 1'b1;
          o.target = address_t'(item_i[0] ? EvenImage : OddImage);
        end
        StepSendTag: o.job = send(TagsBase | item_digest, DigestWords, 1'b0);
        StepSendSecrets: o.job = send(SecretsBase, (32'(last_item_i) + 1) * DigestWords, 1'b1);
        // At least four items' room: that covers the two images, and the pairer's 512 words.
        StepWipeBatch: o.wipe.last = plaintext_address(last_item_i | 4'd3, PlaintextStride - 1);

        // y = S^-1(c), which is E_1 and then E_2.
        StepReadCiphertext: o.walk = nest(WalkCiphertext, 1, 1, Temporary);
        StepApplyS: begin
          o.walk = nest(WalkMultiply, 2, Chunks, 2 * N + 1);
          o.walk.matrix = MatrixUpperS;
          o.walk.affine = 1'b1;
        end
        StepGetY: o.walk = nest(WalkGet, 2, N, 1);

        // G = E_1^-1 * E_2, with the two exchanged if E_1 is singular. It comes out transposed.
        StepPutFirst: o.walk = nest(WalkPutSquare, 1, S, S);
        StepTestFirst: {o.system, o.rank} = {First, column_t'(S)};
        StepPutBoth: begin
          o.walk = nest(WalkPutSquare, 2, S, S);
          o.walk.exchanged = exchanged_i;
        end
        StepSolve: {o.system, o.rank, o.target} = {Both, 7'(S), address_t'(Temporary)};

        // The line of solutions of B(u) * G - C(u) = 0.
        StepSpreadQuotient: begin
          o.walk = nest(WalkSpread, 1, S, S, Temporary);
          o.walk.exchanged = 1'b1;
        end
        StepBuildSystem: begin
          o.walk = nest(WalkProduct, N, Chunks, S + 1);
          o.walk.matrix = first_factor;
          o.walk.subtracts = 1'b1;
        end
        StepFindKernel: {o.system, o.rank, o.target} = {Large, 7'(N - 1), address_t'(Kernel)};

        // A(v) * B(v) must be a multiple k^2 of E_1. The other half of F(k * v) = y then follows,
        // since C(v) = B(v) * G. The kernel of the two, side by side, is (k^2, -1).
        StepPutKernel: begin
          o.walk = nest(WalkPutScratch, 1, N, 1, Kernel);
          o.walk.matrix = MatrixScratch;
        end
        StepApplyFactor: begin
          o.walk = nest(WalkMultiply, 1, Chunks, N, Kernel);
          o.walk.matrix = first_factor;
        end
        StepGetFactor: {o.walk, o.target} = {nest(WalkGet, 1, N, 1), address_t'(Temporary)};
        StepSpreadFactor: o.walk = nest(WalkSpread, 1, S, S, Temporary);
        StepCentralMap: begin
          o.walk = nest(WalkProduct, 1, Chunks, S);
          o.walk.matrix = MatrixScratch;
        end
        StepPutY: o.walk = nest(WalkPut, 1, N, 1, exchanged_i ? N : 0);
        // If the product is zero the kernel begins with -1, which has no root.
        StepFindScale: {o.system, o.rank, o.target} = {Scale, 7'd1, address_t'(Temporary)};
        StepRoot: o.walk = nest(WalkRoot, 1, Squarings, MultiplierLatency + 1, Temporary);

        // The preimages T^-1(k * v) and T^-1(-k * v), and the one that has the tag.
        StepApplyTPlus, StepApplyTMinus: begin
          o.walk = nest(WalkMultiply, 1, Chunks, N + 1, Kernel);
          o.walk.matrix = MatrixT;
          o.walk.affine = 1'b1;
          o.walk.factor = step_i == StepApplyTPlus ? FactorRoot : FactorMinusRoot;
        end
        StepGetPlus: {o.walk, o.target} = {nest(WalkGet, 1, N, 1), address_t'(Plus)};
        StepGetMinus: {o.walk, o.target} = {nest(WalkGet, 1, N, 1), address_t'(Minus)};
        StepHashPlus, StepHashMinus: begin
          o.job = hash(step_i == StepHashPlus ? Plus : Minus, N, 1'b0, Tag);
          o.job.compares = 1'b1;
        end
        StepHashChosen: o.job = hash(plus_i ? Plus : Minus, N, 1'b1, Secret);
        StepSendSecret: o.job = send(Secret, DigestWords, 1'b1);
        // The system's n columns end below this address too.
        StepWipeWork: o.wipe.last = address_t'(End - 1);
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) orders_o <= of_set[set_i];

endmodule
