// What module.c, which knows only Python, and the Go files, which know only fairkl, say to each other.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { NOTHING, NAME, BYTES, INTEGER, NUMBER, ARRAY, CALLABLE, OBJECT } value_kind;

typedef struct {
	value_kind kind;
	int64_t integer;
	double number;
	uintptr_t handle;           // of an OBJECT, which lives in Go
	void *data;                 // of a NAME, BYTES, an ARRAY or a CALLABLE; from malloc in a result
	ptrdiff_t size, rows, cols; // size is in bytes
} value;

typedef enum { SUCCESS, WARNING, VALUE_ERROR, MEMORY_ERROR, INTERNAL_ERROR } outcome;

typedef struct {
	bool single; // float32 rather than float64
	value *values;
	int count;

	outcome outcome;
	char *message; // from malloc
	value result;
} request;

// These take the GIL for a moment. They return false if Python has raised an exception.
bool run_callable(request *r, void *callable);
bool run_signal_handlers(request *r);
