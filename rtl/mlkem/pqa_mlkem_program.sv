// The five operations (FIPS 203, algorithms 13 to 18, and the checks of section 7), for one rank.
// A line shows on order_o a cycle after its number.
//
// Orders are given in turn, and the units then run side by side. An order waits for its own unit, and
// for what `after` adds. It need not wait for its input, since every reader follows the log's cursor.
// The names below are the addresses at which the strings will come to lie.
module pqa_mlkem_program
  import pqa_mlkem_pkg::*;
#(
    parameter int unsigned K = SmallestRank
) (
    input  logic   clk_i,
    input  line_t  line_i,
    output order_t order_o
);

  localparam busy_t Intake = '{intake: 1'b1, writer: 1'b1, default: 1'b0};
  localparam busy_t Hasher = '{hasher: 1'b1, default: 1'b0};
  localparam busy_t Decoder = '{decoder: 1'b1, default: 1'b0};
  localparam busy_t Transform = '{transform: 1'b1, default: 1'b0};
  localparam busy_t Product = '{product: 1'b1, default: 1'b0};
  localparam busy_t Reader = '{reader: 1'b1, default: 1'b0};
  localparam busy_t Writer = '{writer: 1'b1, default: 1'b0};

  // The arguments are constants, and all fit their fields.
  // verilator lint_off UNUSEDSIGNAL
  function automatic order_t after(busy_t awaited, order_t order);
    order.awaited |= awaited;
    return order;
  endfunction

  function automatic order_t on(int unsigned address, int unsigned words);
    order_t order = '0;
    {order.address, order.words} = {address_t'(address), 9'(words)};
    return order;
  endfunction

  function automatic order_t receive(int unsigned words);
    order_t order = on(0, words);
    {order.launch.intake, order.awaited.intake} = '1;
    return order;
  endfunction

  function automatic order_t hash(hash_e kind, int unsigned address, int unsigned times = 1,
                                  int unsigned words = SeedWords);
    order_t order = on(address, words);
    {order.launch.hasher, order.awaited.feeder, order.hash, order.times} = {2'b11, kind, 4'(times)};
    return order;
  endfunction

  // The first part of a message. `hash` gives the rest.
  function automatic order_t absorb(hash_e kind, int unsigned address, int unsigned words);
    order_t order = hash(kind, address, 1, words);
    order.continues = 1'b1;
    return order;
  endfunction

  function automatic order_t decode(int unsigned address, int unsigned times, format_e format,
                                    target_e target);
    order_t order = on(address, 0);
    {order.launch.decoder, order.awaited.queued} = '1;
    {order.times, order.format, order.target} = {4'(times), format, target};
    return order;
  endfunction

  function automatic order_t multiply(product_e product, int unsigned rows, format_e format,
                                      format_e final_format);
    order_t order = '0;
    {order.launch.product, order.awaited.product, order.awaited.transform} = '1;
    {order.product, order.times, order.format} = {product, 4'(rows), format};
    order.final_format = final_format;
    return order;
  endfunction

  function automatic order_t send(bit secret, int unsigned address, int unsigned words,
                                  bit selects = 1'b0);
    order_t order = on(address, words);
    // The sender shares its port of the log with the decoder.
    {order.launch.sender, order.awaited.reader, order.awaited.decoder} = '1;
    {order.secret, order.selects} = {secret, selects};
    return order;
  endfunction

  function automatic order_t seek(seek_e mode, int unsigned address);
    order_t order = on(address, 0);
    {order.launch.seek, order.awaited.writer, order.seek} = {2'b11, mode};
    return order;
  endfunction

  function automatic order_t erase(int unsigned from, int unsigned up_to);
    order_t order = on(from, up_to - from);
    {order.launch.eraser, order.awaited.eraser, order.awaited.decoder} = '1;
    return order;
  endfunction

  function automatic order_t finish();
    order_t order = '0;
    order.launch.finish = 1'b1;
    order.awaited = '1;
    return order;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  localparam bit Pdo = 1'b0, Sdo = 1'b1;
  localparam format_e Eta1 = secret_format(K), Du = u_format(K), Dv = v_format(K);
  localparam hash_e HashEta1 = Eta1 == Eta3 ? HashEta3 : HashEta2;
  localparam int unsigned Seed = SeedWords, In = LogStart;
  localparam int unsigned Vector = words_of(K, Bits12), Ciphertext = ciphertext_words(K);

  // Key generation: d, z, rho, sigma, s and t. H(ek) overwrites d, and s overwrites the noise.
  localparam int unsigned Z = In + Seed, Rho = Z + Seed, Sigma = Rho + Seed, S = Sigma + Seed;
  localparam int unsigned T = S + Vector;

  // Encryption, counted from m: K and r, the noise, and the ciphertext.
  localparam int unsigned Secret = Seed, R = Secret + Seed, Y = R + Seed, E1 = Y + words_of(K, Eta1);
  localparam int unsigned E2 = E1 + words_of(K, Eta2), C = E2 + words_of(1, Eta2);

  // Decapsulation: the ciphertext, the rejection secret, and m.
  localparam int unsigned Rejection = In + Ciphertext, M = Rejection + Seed;

  localparam order_t Program[Lines] = '{
      // LOAD_PUBLIC: t, then rho.
      receive(Vector + Seed),
      absorb(HashH, In, Vector),
      decode(In, K, Bits12, ToPublicRow),
      after(Intake, seek(SeekKeep, PublicHash)),
      hash(HashH, In + Vector),
      after(Decoder, hash(HashMatrix, In + Vector)),
      finish(),

      // LOAD_PRIVATE: s, t and rho; then H(ek) and z, which are kept.
      receive(2 * Vector + Seed),
      absorb(HashH, In + Vector, Vector),
      decode(In, K, Bits12, ToSecretRow),
      decode(In + Vector, K, Bits12, ToPublicRow),
      after(Intake, seek(SeekKeep, PrivateHash)),
      receive(2 * Seed),
      after(Intake | Decoder, seek(SeekCheck, PrivateHash)),
      hash(HashH, In + 2 * Vector),
      hash(HashMatrix, In + 2 * Vector),
      erase(In, In + Vector),
      finish(),

      // KEYGEN. ek is hashed while it is sent, twice, with s between. G may begin before z has
      // come, but not end, as z is to lie before its output.
      receive(2 * Seed),
      absorb(HashSeeds, In, Seed / 2),
      after(Intake, hash(HashSeeds, In + Seed / 2, 1, Seed / 2)),
      hash(HashEta1, Sigma, 2 * K),
      decode(S, 2 * K, Eta1, ToTransform),
      hash(HashMatrix, Rho),
      after(Transform, seek(SeekAppend, S)),
      multiply(ProductSecret, K, Bits12, Bits12),
      after(Hasher, multiply(ProductPublic, K, Bits12, Bits12)),
      absorb(HashH, T, Vector),
      send(Pdo, T, Vector),
      send(Pdo, Rho, Seed),
      send(Sdo, S, Vector),
      after(Product, seek(SeekKeep, In)),
      hash(HashH, Rho),
      send(Sdo, T, Vector),
      erase(Sigma, T),
      send(Sdo, Rho, Seed),
      after(Hasher, send(Sdo, In, 2 * Seed)),
      after(Reader, erase(Z, Rho)),
      finish(),

      // ENCAPS. Once e2 is queued and its coins are made, it is an addend before the first row needs
      // the addends' write port: that takes two frames, and the first row takes longer.
      receive(Seed),
      absorb(HashG, In, Seed),
      hash(HashG, PublicHash),
      decode(In, 1, Bits1, ToMessage),
      hash(HashEta1, In + R, K),
      decode(In + Y, K, Eta1, ToTransform),
      hash(HashEta2, In + R, K + 1),
      decode(In + E1, K, Eta2, ToAddends),
      decode(In + E2, 1, Eta2, ToAddendsWithMessage),
      after(Hasher, multiply(ProductEncrypt, K + 1, Du, Dv)),
      send(Sdo, In + Secret, Seed),
      send(Pdo, In + C, Ciphertext),
      erase(In, In + C),
      finish(),

      // DECAPS. J runs beside the decryption. The second ciphertext is only compared, never stored.
      receive(Ciphertext),
      decode(In, K, Du, ToTransform),
      absorb(HashJ, RejectionSeed, Seed),
      hash(HashJ, In, 1, Ciphertext),
      decode(In + words_of(K, Du), 1, Dv, ToAddends),
      after(Hasher, multiply(ProductDecrypt, 1, Bits1, Bits1)),
      absorb(HashG, M, Seed),
      decode(M, 1, Bits1, ToMessage),
      hash(HashG, PrivateHash),
      hash(HashEta1, M + R, K),
      decode(M + Y, K, Eta1, ToTransform),
      hash(HashEta2, M + R, K + 1),
      decode(M + E1, K, Eta2, ToAddends),
      decode(M + E2, 1, Eta2, ToAddendsWithMessage),
      after(Hasher, seek(SeekCheck, In)),
      multiply(ProductEncrypt, K + 1, Du, Dv),
      erase(M + R, M + C),
      after(Product | Writer, send(Sdo, M + Secret, Seed, 1'b1)),
      after(Reader, erase(Rejection, M + R)),
      finish()
  };

  if (M + Secret - Rejection != RejectionDistance) begin : g_bad_layout
    $error("the sender would not find the rejection secret");
  end

  order_t order;

  always_comb begin
    order = '0;
    for (int unsigned line = 0; line < Lines; line++) begin
      order |= line_i == line_t'(line) ? Program[line] : '0;
    end
  end

  always_ff @(posedge clk_i) order_o <= order;

endmodule
