#include "run.h"

// For an engine that cannot take a key with its request.
static pqa_status load_and_run(pqa_key *key, pqa_batch *batch, const pqa_item *item) {
    pqa_engine *engine = key->engine;
    pqa_status verdict = PQA_OK;
    pqa_batch one = {.opcode = batch->opcode,
                     .set = batch->set,
                     .count = 1,
                     .key = key,
                     .input = item->input,
                     .messages = batch->messages ? &batch->messages[batch->done] : NULL,
                     .message_prefix = batch->message_prefix,
                     .public_out = item->public_out,
                     .secret_out = item->secret_out,
                     .verdicts = &verdict,
                     .coins = batch->coins};
    const size_t coins_before = batch->coins->used;
    key->load_cycles = 0;
    pqa_status status = engine->calls->load(engine, key, item->key.data);
    engine->context->report.key_load_cycles += key->load_cycles;
    if (status == PQA_OK)
        status = engine->calls->run(engine, &one);
    // Devices find a bad key at different moments, and must still agree on the next item's coins.
    if (status == PQA_ERR_KEY)
        batch->coins->used = coins_before + pqa_fixed_coin_bytes(batch->set, batch->opcode);
    return status == PQA_OK ? verdict : status;
}

// One handle serves all the keys, so that the hardware is zeroised only after the last.
static pqa_status load_each_key(pqa_engine *engine, pqa_batch *batch) {
    pqa_key key = {.set = batch->set,
                   .kind = pqa_shape_of(batch->opcode)->key,
                   .engine = engine,
                   .encaps_batch = 1};
    pqa_status status = PQA_OK;
    while (status == PQA_OK && batch->done < batch->count) {
        pqa_item item;
        pqa_batch_item(batch, &item, batch->done);
        status = load_and_run(&key, batch, &item);
        status = pqa_batch_record(batch, &item, status, &engine->context->error);
    }
    engine->calls->forget(engine, &key);
    return status;
}

static pqa_status run_on(pqa_engine *engine, pqa_batch *batch) {
    const size_t coins_each = pqa_fixed_coin_bytes(batch->set, batch->opcode);
    if (pqa_coins_exceeded(batch->coins, coins_each * batch->count))
        return pqa_coins_fail(batch->coins, &engine->context->error);
    if (batch->has_own_keys && !engine->calls->takes_own_keys(engine, batch->set))
        return load_each_key(engine, batch);
    return batch->count > 0 ? engine->calls->run(engine, batch) : PQA_OK;
}

pqa_status pqa_run(pqa_device *device, pqa_batch *batch, pqa_input coins) {
    pqa_report *report = &device->context.report;
    pqa_engine *engine = batch->key ? batch->key->engine : NULL;
    pqa_status status =
        engine ? PQA_OK
               : pqa_device_choose(device, &engine, batch->set, pqa_operation_of(batch->opcode));
    if (status != PQA_OK)
        return status;

    pqa_coins source;
    pqa_coins_init(&source, device->pool, coins.data, coins.len);
    batch->coins = &source;
    status = run_on(engine, batch);
    batch->coins = NULL;
    report->ran_on = engine->calls->place;
    report->coin_bytes = status == PQA_OK ? source.used : 0;
    if (batch->key)
        pqa_report_key(batch->key);
    return pqa_device_leave(device, status);
}
