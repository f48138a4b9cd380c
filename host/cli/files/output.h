// An output file. It has no name while it is written, so that no failure or signal can leave part
// of it behind. commit.h names all of a command's outputs together.
#ifndef PQA_CLI_OUTPUT_H
#define PQA_CLI_OUTPUT_H

#include "cli/cli.h"

typedef enum {
    PUBLIC_TEXT,
    PUBLIC_BYTES,
    SECRET_BYTES,  // also a private key in PEM: neither belongs on a screen
    SECRET_MESSAGE // may go to a terminal if it is text
} output_content;

typedef struct {
    char text[32]; // empty if there is none
} hidden_name;

typedef struct {
    const char *name; // for messages; NULL if the output is not in use
    output_content content;
    bool may_replace;
    int fd;
    FILE *stream; // only after output_stream()
    // A pipe or a device is written directly, and has no place.
    char *leaf; // the name that it is to have in `folder`, or NULL
    int folder;
    hidden_name partial; // its name so far, if it needs one
    hidden_name backup;  // the file that it replaced, until all outputs are safe
    bool is_placed;
    // What is left to write when it is committed.
    const uint8_t *data;
    size_t len;
} output;

// Whether this path leads to the command's own standard output.
bool is_standard_output(const char *path);

// Call output_close() whatever this returns.
int output_open(output *file, const char *path, output_content content, bool may_replace);
int output_write(output *file, const uint8_t *data, size_t len);
// The file as an unbuffered stream, or NULL if there is no memory.
FILE *output_stream(output *file);
// Removes it, unless it has been placed.
void output_close(output *file);

// For commit.c.
int output_complain(const output *file); // of errno
int output_complain_exists(const output *file);
hidden_name output_hidden_name(void);
// Gives a name in its folder to a file that has none. Fails with EEXIST if the name is taken.
bool output_link(const output *file, const char *name);

#endif
