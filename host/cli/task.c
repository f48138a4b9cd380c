#include "task.h"

#include "cli/files/coins.h"

static const struct {
    option_id option;
    object_kind kind;
} objects[] = {
    {OPT_PK, PUBLIC_KEY},    {OPT_SK, PRIVATE_KEY}, {OPT_CT, CIPHERTEXT},
    {OPT_SS, SHARED_SECRET}, {OPT_SIG, SIGNATURE},
};

static bool is_read(const arguments *args, option_id option) {
    return args->values[option] && !(args->command->writes >> option & 1);
}

static int read_inputs(task *self) {
    const arguments *args = self->args;
    int status = EXIT_DONE;
    for (size_t i = 0; i < COUNT_OF(objects) && status == EXIT_DONE; i++) {
        option_id option = objects[i].option;
        if (is_read(args, option))
            status =
                read_object(&self->files[option], args->values[option], self->set, objects[i].kind);
        else if (args->command->writes >> option & 1)
            status = blob_allocate(&self->files[option], object_bytes(self->set, objects[i].kind));
    }
    if (status == EXIT_DONE && args->values[OPT_COINS])
        status = read_coins(&self->files[OPT_COINS], args->values[OPT_COINS]);
    return status;
}

int task_check(task *self, pqa_status status) {
    const char *const *paths = self->args->values;
    const char *culprit = NULL;
    self->result.report = *pqa_last_report(self->session.device);
    if (status == PQA_OK)
        return EXIT_DONE;
    if (status == PQA_ERR_KEY)
        culprit = paths[OPT_SK] ? paths[OPT_SK] : paths[OPT_PK];
    else if (status == PQA_ERR_FEW_COINS || status == PQA_ERR_BAD_COINS)
        culprit = paths[OPT_COINS];
    else if (status == PQA_ERR_LENGTH && (paths[OPT_DIGEST] || paths[OPT_EXTERNAL_MU]))
        culprit = paths[OPT_IN];
    else if (status == PQA_REFUSED)
        culprit = paths[OPT_CT] ? paths[OPT_CT] : paths[OPT_SIG] ? paths[OPT_SIG] : paths[OPT_IN];
    return complain_of_device(self->session.device, status, input_name(culprit));
}

int task_load_key(task *self) {
    pqa_device *device = self->session.device;
    if (is_read(self->args, OPT_PK))
        return task_check(self,
                          pqa_key_load_public(device, &self->key, self->set, BYTES(self, PK)));
    if (is_read(self->args, OPT_SK))
        return task_check(self,
                          pqa_key_load_private(device, &self->key, self->set, BYTES(self, SK)));
    return EXIT_DONE;
}

// A key that is used once is quicker sent with its request than loaded. A seed must be expanded.
static bool key_can_travel(task *self) {
    const unsigned operation = self->args->command->operation;
    const bool is_whole = operation == PQA_OP_DECAPS
                              ? self->files[OPT_SK].len == self->set->private_key_bytes
                              : operation == PQA_OP_ENCAPS;
    const pqa_core_info *core = NULL;
    return is_whole && pqa_device_core_info(self->session.device, &core, self->set) == PQA_OK &&
           core && core->has_with_key;
}

int task_perform(const arguments *args, int (*operate)(task *self)) {
    task self = {.args = args, .set = args->sets[0], .result.set = args->sets[0]};
    int status = session_open(&self.session, args);
    if (status == EXIT_DONE)
        status = read_inputs(&self);
    // A command that is no operation of the set decides for itself.
    if (status == EXIT_DONE && args->command->operation && !key_can_travel(&self))
        status = task_load_key(&self);
    if (status == EXIT_DONE)
        status = operate(&self);
    pqa_key_free(self.key);
    for (option_id option = 0; option < FILE_OPTIONS; option++) {
        self.session.outputs[option].data = self.files[option].data;
        self.session.outputs[option].len = self.files[option].len;
    }
    status = session_close(&self.session, status);
    self.result.is_refused = status == EXIT_REFUSED;
    if (status == EXIT_DONE || status == EXIT_REFUSED)
        print_outcome(&self.session, args, &self.result);
    for (size_t i = 0; i < FILE_OPTIONS; i++)
        blob_free(&self.files[i]);
    return status;
}

// Some operations reject no draw, so any coins have a defined result, even constant ones.
int task_check_coins(task *self, pqa_status result, const char *harm) {
    const blob *coins = &self->files[OPT_COINS];
    int status = task_check(self, result);
    unsigned differences = 0;
    for (size_t i = 1; i < coins->len && i < self->result.report.coin_bytes; i++)
        differences |= coins->data[i] ^ coins->data[0];
    if (status == EXIT_DONE && coins->len > 0 && self->result.report.coin_bytes > 0 &&
        differences == 0)
        say("warning: %s: the coins are constant, so %s", input_name(self->args->values[OPT_COINS]),
            harm);
    return status;
}
