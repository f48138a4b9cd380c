// Parts of the cpu device's work, timed alone.
#include "cpu/ntru/ntru.h"
#include "entrants.h"
#include "sets.h"

const char *const phase_names[PHASES] = {"multiply", "bpgm", "mgf"};

typedef struct {
    ntru_public_key key;
    ntru_poly out;
    ntru_set set;
    const workload *work;
} ntru_probe;

static bool run_ntru_phase(const race_task *task, size_t turn) {
    ntru_probe *probe = task->context;
    const ntru_set *set = &probe->set;
    const uint8_t *bytes = probe->work->coins + turn % BENCH_OTHER_INPUTS;
    uint8_t z[NTRU_HASH_BYTES];
    if (task->which == PHASE_MULTIPLY) {
        set->kernels->multiply(&probe->out, &probe->key.h, &probe->key.h, set->n);
    } else if (task->which == PHASE_BPGM) {
        pqa_ntru_hash_sdata(set, z, &probe->key, bytes, bytes, set->longest, set->longest);
        pqa_ntru_draw(set, &probe->out, NULL, z, set->d, set->d, set->igf_blocks);
    } else {
        pqa_ntru_mask(set, &probe->out, &probe->key.h);
    }
    return true;
}

static pqa_status enter_ntru_phases(race *self, race_task task, const workload *work) {
    ntru_probe *probe = task.context = race_keep(self, sizeof *probe);
    if (!probe)
        return PQA_FAIL_MEMORY(&self->error);
    probe->set = pqa_ntru_set(pqa_set_entry_of(work->set)->wire_id, false);
    probe->work = work;
    if (pqa_ntru_load_public(&probe->set, &probe->key, work->pk) != PQA_CPU_OK)
        return PQA_FAIL(&self->error, PQA_ERR_DEVICE, "%s: a good key was refused", task.set);
    task.call = run_ntru_phase;
    pqa_status status = PQA_OK;
    for (task.which = 0; task.which < PHASES && status == PQA_OK; task.which++) {
        task.name = phase_names[task.which];
        status = race_enter(self, task);
    }
    return status;
}

pqa_status enter_phases(race *self, const workload *work) {
    const race_task task = {.code = "cpu", .set = work->set->name, .items = 1, .share = 1};
    const bool is_ntru = pqa_ntru_set(pqa_set_entry_of(work->set)->wire_id, false).n != 0;
    return is_ntru ? enter_ntru_phases(self, task, work) : PQA_OK;
}
