// A raw key, as the file that --format asks for.
#include "key_block.h"

int encode_key(blob *key, const pqa_set *set, object_kind kind, pqa_bytes seed, key_format format) {
    if (format == FORMAT_RAW)
        return EXIT_DONE;
    blob der = {0}, text = {0};
    int status =
        set->oid ? x509_encode(&der, set, kind, key, seed) : named_encode(&der, set, kind, key);
    if (status == EXIT_DONE && format == FORMAT_PEM) {
        char label[LABEL_ROOM];
        pem_label_of(label, set, kind);
        status = pem_encode(&text, label, &der);
    }
    if (status == EXIT_DONE)
        blob_move(key, format == FORMAT_PEM ? &text : &der);
    blob_free(&der);
    return status;
}
